/** The files of a drop or a file chooser, each with its path within the chosen folder. */

export interface PathFile {
  path: string;
  file: File;
  /** The chosen folder's name, if there is just one. */
  folder?: string;
}

function withinFirstFolder({ path, file }: PathFile): PathFile {
  const end = path.indexOf("/");
  return end < 0 ? { path, file } : { path: path.slice(end + 1), file, folder: path.slice(0, end) };
}

export function chosenFiles(files: File[]): PathFile[] {
  return files.map((file) =>
    withinFirstFolder({ path: file.webkitRelativePath || file.name, file }),
  );
}

async function* filesUnder(entry: FileSystemEntry): AsyncGenerator<PathFile> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    yield { path: entry.fullPath.slice(1), file };
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader gives a folder's entries a batch at a time, and then an empty batch.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (!batch.length) return;
    for (const child of batch) yield* filesUnder(child);
  }
}

export async function droppedFiles(transfer: DataTransfer): Promise<PathFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.length) return chosenFiles([...transfer.files]);
  const files: PathFile[] = [];
  for (const entry of entries) {
    for await (const file of filesUnder(entry)) files.push(file);
  }
  // Beside other things, a folder keeps its name: two folders may hold files of one name.
  if (entries.length > 1) return files;
  return files.map(withinFirstFolder);
}
