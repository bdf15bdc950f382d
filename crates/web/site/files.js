// Files in, by picker, drop or link, and files out, as downloads.

import { addFile, openFiles, openLink, warn } from "./eigentone.js";

/** The largest file that any reader takes, so a larger one is not read at all. */
const MAX_FILE_BYTES = 256 << 20;
/** How long a download's bytes are held for the browser to save them. */
const DOWNLOAD_MS = 60_000;

export function takeDropsAndLinks() {
  addEventListener("dragover", (event) => event.preventDefault(), true);
  addEventListener(
    "drop",
    async (event) => {
      // eframe would pass on the files' names alone.
      event.stopPropagation();
      event.preventDefault();
      openFiles(await addFiles(event.dataTransfer?.files));
    },
    true,
  );
  addEventListener("hashchange", takeLink);
  takeLink();
}

/** The link leaves the address, or a reload would open it again over the user's changes. */
function takeLink() {
  if (openLink(location.hash)) history.replaceState(null, "", location.pathname + location.search);
}

/**
 * @param {FileList | null | undefined} files
 * @returns {Promise<string[]>} The names that the files have in the page.
 */
async function addFiles(files) {
  const names = [];
  for (const file of Array.from(files ?? [])) {
    if (file.size > MAX_FILE_BYTES) {
      warn(`${file.name}: is past the limit of ${MAX_FILE_BYTES >> 20} MiB for a browser's memory`);
      continue;
    }
    try {
      names.push(addFile(file.name, new Uint8Array(await file.arrayBuffer())));
    } catch (error) {
      warn(typeof error === "string" ? error : `${file.name}: cannot be read; is it a folder?`);
    }
  }
  return names;
}

/**
 * @param {string} endings Such as ".svg,.dxf".
 * @returns {Promise<string>} The name of the picked file, or an empty string.
 */
export function pickFile(endings) {
  const input = document.createElement("input");
  input.type = "file";
  // A phone greys out the files whose endings it does not know.
  if (navigator.maxTouchPoints === 0) input.accept = endings;
  input.hidden = true;
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = async () => {
      resolve((await addFiles(input.files))[0] ?? "");
      input.remove();
    };
    input.click();
  });
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}
