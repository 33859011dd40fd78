import type { Options } from "./api";

interface Props {
  options: Options;
  onChange: (options: Options) => void;
}

/** The parameters of the learners that work on tokens. */
export function Parameters({ options, onChange }: Props) {
  const set = (change: Options) => onChange({ ...options, ...change });
  const size = (key: "min_size" | "max_size", label: string, placeholder: string) => (
    <label class="control">
      {label}
      <input
        type="number"
        min={1}
        placeholder={placeholder}
        value={options[key] ?? ""}
        onInput={({ currentTarget: { value } }) =>
          set({ [key]: value ? Number(value) : undefined })
        }
      />
    </label>
  );
  return (
    <details>
      <summary>Parameters</summary>
      <div class="parameters">
        {size("min_size", "Shortest pattern, tokens", "1")}
        {size("max_size", "Longest pattern, tokens", "automatic")}
        <label class="control">
          Tags are alike by
          <select
            value={options.tags ?? "full"}
            onChange={(event) => set({ tags: event.currentTarget.value as Options["tags"] })}
          >
            <option value="name">name</option>
            <option value="class">name and class</option>
            <option value="full">all attributes</option>
          </select>
        </label>
        <label class="control">
          A text token is
          <select
            value={options.text ?? "run"}
            onChange={(event) => set({ text: event.currentTarget.value as Options["text"] })}
          >
            <option value="run">a run of text</option>
            <option value="word">a word</option>
          </select>
        </label>
        <label class="row">
          <input
            type="checkbox"
            checked={options.formatting_as_text ?? false}
            onChange={(event) => set({ formatting_as_text: event.currentTarget.checked })}
          />
          Treat formatting tags, such as bold, as text
        </label>
      </div>
    </details>
  );
}
