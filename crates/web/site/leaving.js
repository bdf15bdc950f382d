// Having the browser ask before the page is left, whenever that would lose something.

export const atRisk = { hasRunningTask: false, hasStorageFailed: false };

addEventListener("beforeunload", (event) => {
  if (atRisk.hasRunningTask || atRisk.hasStorageFailed) event.preventDefault();
});
