/** What the page list shares with the cards that narrow it or delete from it. */
export interface Listing {
  /** Grows whenever pages come or go. */
  changes: number;
  narrowing?: Narrowing;
  onNarrow: (narrowing?: Narrowing) => void;
  onDeleted: () => Promise<unknown>;
}

export interface Narrowing {
  caption: string;
  filter: { batch?: number; is_shell?: boolean; ended?: boolean };
}
