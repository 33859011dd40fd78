import { useState } from "preact/hooks";
import { count, percent } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Can } from "../../shell/access";
import { day, timeOfDay } from "../../shell/dates";
import { usePageSet } from "../../shell/scopes";
import { VersionExport } from "../download/VersionExport";
import { WarningList } from "../runs/Warnings";
import { fileAddress, rollBack, type Scores, type Version } from "./api";
import { compareAddress } from "./Compare";
import { PublishingDialog } from "./following";

const ORIGINS = { draft: "", import: "imported", rollback: "", repair: "repaired" };

interface Props {
  /** Newest first. */
  versions: Version[];
  onPublished: () => Promise<void>;
}

export function VersionTable({ versions, onPublished }: Props) {
  const { pageSet } = usePageSet();
  const [target, setTarget] = useState<Version>();
  const latest = versions[0]?.number ?? 0;
  return (
    <>
      <table class="table versions" aria-label="Versions">
        <thead>
          <tr>
            <th>Version</th>
            <th>Note</th>
            <th>Published</th>
            <th>F1 when published</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {versions.map((version) => {
            const { id, number, origin, layout_count, created_at } = version;
            const older = number === latest ? number - 1 : number;
            return (
              <tr key={id}>
                <th scope="row" class="tight">
                  Version {number} {number === latest && <span class="badge good">current</span>}
                </th>
                <td class="version-note">
                  {version.note} {ORIGINS[origin] && <span class="badge">{ORIGINS[origin]}</span>}{" "}
                  {layout_count > 1 && <span class="badge">{layout_count} designs</span>}
                  {version.warnings.length > 0 && (
                    <details open={number === latest}>
                      <summary>{count(version.warnings.length, "warning")}</summary>
                      <WarningList warnings={version.warnings} />
                    </details>
                  )}
                </td>
                <td class="tight">
                  {day(created_at)}, {timeOfDay(created_at)}
                  <p class="hint">by {version.author ?? "a deleted account"}</p>
                </td>
                <td class="tight">
                  <Headline scores={version.scores} />
                </td>
                <td class="tight">
                  <div class="row version-actions">
                    {number < latest && (
                      <Can ability="edit">
                        <button
                          type="button"
                          class="button quiet"
                          aria-label={`Roll back to version ${number}`}
                          onClick={() => setTarget(version)}
                        >
                          Roll back
                        </button>
                      </Can>
                    )}
                    {latest > 1 && (
                      <a
                        class="button quiet"
                        aria-label={`Compare version ${number}`}
                        href={compareAddress(pageSet, older, latest)}
                      >
                        Compare
                      </a>
                    )}
                    <a
                      class="button quiet"
                      aria-label={`File of version ${number}`}
                      href={fileAddress(id)}
                      download
                    >
                      <Icon name="download" />
                      File
                    </a>
                    <VersionExport id={id} number={number} />
                  </div>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {target && (
        <RollBack
          version={target}
          next={latest + 1}
          onPublished={onPublished}
          onClose={() => setTarget(undefined)}
        />
      )}
    </>
  );
}

function Headline({ scores }: { scores: Scores | null }) {
  if (!scores || scores.f1 === null) return <span class="muted">Nothing annotated</span>;
  return (
    <>
      <strong>{percent(scores.f1)}</strong>
      <p class="hint">
        on {count(scores.pages, scores.unseen ? "unseen page" : "page")}
        {!scores.unseen && " it was made from"}
      </p>
    </>
  );
}

interface RollBackProps extends Pick<Props, "onPublished"> {
  version: Version;
  next: number;
  onClose: () => void;
}

function RollBack({ version, next, onPublished, onClose }: RollBackProps) {
  const [keepDraft, setKeepDraft] = useState(false);
  return (
    <PublishingDialog
      title={`Roll back to version ${version.number}?`}
      action="Roll back"
      send={() => rollBack(version.id, keepDraft)}
      onPublished={onPublished}
      onClose={onClose}
    >
      <p>
        It is published again as version {next}, and becomes the draft. Every other version stays.
      </p>
      <label class="row">
        <input type="checkbox" checked={keepDraft} onChange={() => setKeepDraft(!keepDraft)} />
        Leave the draft as it is
      </label>
    </PublishingDialog>
  );
}
