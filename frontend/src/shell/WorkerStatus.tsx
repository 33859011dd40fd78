import { useEffect, useState } from "preact/hooks";
import { useIsAway } from "../api/connection";
import { Banner } from "../kit/Banner";

const POLL_MS = 5000;

/** A warning above every screen, while the studio is away or knows of no living worker. */
export function WorkerStatus() {
  const [stopped, setStopped] = useState(false);
  const isAway = useIsAway();
  useEffect(() => {
    const look = () =>
      fetch("/healthz")
        .then((answer) => answer.json())
        .then((health: { workers: number }) => setStopped(health.workers === 0))
        .catch(() => setStopped(false)); // A server that is away says nothing of its workers.
    const timer = setInterval(() => document.hidden || look(), POLL_MS);
    look();
    return () => clearInterval(timer);
  }, []);

  if (isAway) {
    // It floats, so that nothing moves under the pointer of someone who is at work.
    return (
      <div class="connection">
        <Banner tone="warn">
          <strong>No connection to the studio.</strong> Keep this tab open: your changes will be
          saved as soon as it is back.
        </Banner>
      </div>
    );
  }
  if (!stopped) return null;
  return (
    <div class="pane job-strip">
      <Banner tone="warn">
        <strong>No worker is running.</strong> Learning, runs and large uploads will wait, and go on
        once <code>trinity-studio worker</code> is started.
      </Banner>
    </div>
  );
}
