import type { Schemas } from "../../api/types";
import { FieldTag } from "../../kit/FieldTag";
import { number, percent } from "../../kit/format";
import { STATUSES } from "./badges";

interface Props {
  columns: string[];
  measures: Schemas["RunMeasures"];
}

export function Measures({ columns, measures: { baseline, run } }: Props) {
  const filled = columns
    .map((name, index) => ({ name, index }))
    .filter(({ index }) => baseline.fill_rates[index] || run.fill_rates[index]);
  const row = (title: string, side: Schemas["Figures"]) => (
    <tr>
      <th scope="row" class="tight">
        {title}
      </th>
      <td class="number">{number(side.pages)}</td>
      {STATUSES.map((status) => (
        <td key={status} class="number">
          {percent(side[status] / (side.pages || 1))}
        </td>
      ))}
      <td class="number">{(side.records / (side.pages - side.rejected || 1)).toFixed(1)}</td>
      {filled.map(({ name, index }) => (
        <td key={name} class="number">
          {percent(side.fill_rates[index] ?? 0)}
        </td>
      ))}
    </tr>
  );
  return (
    <section class="run-measures" aria-label="Against the baseline" tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            <td />
            {["Pages", "Matched", "Partial", "Rejected", "Records a page"].map((title) => (
              <th key={title} class="number">
                {title}
              </th>
            ))}
            {filled.map(({ name }) => (
              <th key={name} class="number">
                With <FieldTag name={name} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row("Baseline", baseline)}
          {row("This run", run)}
        </tbody>
      </table>
    </section>
  );
}
