import { FieldTag } from "../../kit/FieldTag";
import { number, percent } from "../../kit/format";
import type { Disagreement } from "./api";

export function Agreement({ fields }: { fields: Disagreement["by_field"] }) {
  return (
    <table class="table" aria-label="Agreement">
      <thead>
        <tr>
          <th>Field</th>
          <th class="number" title="The annotation's, and the second opinion's">
            Values
          </th>
          <th class="number">Shared</th>
          <th class="number">Agreement</th>
        </tr>
      </thead>
      <tbody>
        {fields.map(({ field, both, first, second, agreement, interval }) => (
          <tr key={field}>
            <th scope="row" class="wide">
              <FieldTag name={field} />
            </th>
            <td class="number muted">
              {number(first)} / {number(second)}
            </td>
            <td class="number muted">{number(both)}</td>
            <td
              class="number"
              title={interval ? `95% interval: ${interval.map(percent).join(" to ")}` : undefined}
            >
              {agreement === null ? "–" : percent(agreement)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
