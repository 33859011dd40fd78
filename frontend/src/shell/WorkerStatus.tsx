import { useEffect, useState } from "preact/hooks";
import { Banner } from "../kit/Banner";

const POLL_MS = 5000;

/** A warning above every screen, for as long as the server knows of no living worker. */
export function WorkerStatus() {
  const [stopped, setStopped] = useState(false);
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
