// Persists the tab's session snapshot, and uploads it to a server that lacks it. See browser_store.py.
// The record is in sessionStorage, which ends with the tab. Large files are in IndexedDB, encrypted with its secret.

const FILE_EXPIRY_DAYS = 30, FILE_TIMEOUT_SECONDS = 600;
const STORAGE_KEY = `c45-work ${routesPath}`;
// A reload of the parent page navigates a frame to its initial URL again, which is no request to open that link.
const isNavigation = navigationEntry?.type === "navigate", previousEntryUrl = readSnapshot()?.entryUrl;
const entryUrl = isNavigation ? loadedUrl : previousEntryUrl;
const isFrameReload = window !== top && loadedUrl === previousEntryUrl;
const store = {
  latest: null, // the last snapshot received from the server
  isPersisted: true, // a reload would lose nothing
  files: new Set(), // those known to be in IndexedDB
  exclusiveFiles: new Map(), // those that only this page load has used, each with the timestamp that it last wrote
  pendingFetch: Promise.resolve(),
  // How the page was opened. Only the first session of a page load receives this.
  navigation: isFrameReload ? { isFrameReload } : { isNewAddress: isNavigation, linked: location.hash.match(/^#work=(.*)/)?.[1] },
};

function readSnapshot() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

function writeSnapshot(snapshot) {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...snapshot, entryUrl }));
    store.isPersisted = snapshot.isWhole && snapshot.fetch.every((name) => store.files.has(name));
  } catch {
    store.isPersisted = !snapshot.names.length && !Object.keys(snapshot.inline).length;
  }
}

let database;
async function runTransaction(operation) {
  database ??= new Promise((resolve, reject) => {
    const openRequest = indexedDB.open("c45-work", 1);
    openRequest.onupgradeneeded = () => ["files", "used"].forEach((name) => openRequest.result.createObjectStore(name));
    openRequest.onsuccess = () => resolve(openRequest.result);
    openRequest.onerror = () => reject(openRequest.error);
  });
  const transaction = (await database).transaction(["files", "used"], "readwrite");
  const request = operation(transaction.objectStore("files"), transaction.objectStore("used"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// A duplicated tab uses the same files, so an obsolete file is deleted at once only if no other page load has
// written its timestamp. Any other file expires after UNUSED_DAYS.
const deleteExpiredFiles = (currentNames, obsoleteNames) => runTransaction((files, timestamps) => {
  const removeFile = (name) => [files, timestamps].forEach((part) => part.delete(name));
  timestamps.openCursor().onsuccess = ({ target: { result: entry } }) => {
    if (!entry) return;
    const { key: name, value: timestamp } = entry;
    if (store.exclusiveFiles.get(name) !== timestamp) store.exclusiveFiles.delete(name);
    const isExclusive = store.exclusiveFiles.has(name);
    if (currentNames.includes(name)) {
      const newTimestamp = touchFile(timestamps, name);
      if (isExclusive) store.exclusiveFiles.set(name, newTimestamp);
    } else if ((isExclusive && obsoleteNames.includes(name)) || Date.now() - timestamp > FILE_EXPIRY_DAYS * 864e5) {
      removeFile(name);
      store.files.delete(name);
    }
    entry.continue();
  };
});

function touchFile(timestamps, name) {
  const timestamp = Date.now() + Math.random(); // the fraction tells two tabs apart within one millisecond
  timestamps.put(timestamp, name);
  return timestamp;
}

async function fetchFiles() {
  const snapshot = store.latest, previousNames = readSnapshot()?.names ?? [];
  try {
    store.files = new Set(await runTransaction((files) => files.getAllKeys()));
    for (const name of snapshot.fetch.filter((name) => !store.files.has(name))) {
      const content = await (await callServer(`file/${name}`, { method: "GET", timeoutSeconds: FILE_TIMEOUT_SECONDS })).arrayBuffer();
      await runTransaction((files, timestamps) => [files.put(content, name), store.exclusiveFiles.set(name, touchFile(timestamps, name))]);
      store.files.add(name);
    }
  } catch {
    if (connection.isFailing || connection.isSessionExpired) return; // keep the previous record, whose files are complete
  }
  if (snapshot.names.join() !== store.latest.names.join()) return;
  writeSnapshot(store.latest);
  await deleteExpiredFiles(snapshot.names, previousNames.filter((name) => !snapshot.names.includes(name))).catch(() => {});
}

// The stored record is replaced only after its files are in IndexedDB.
function saveSnapshot(snapshot) {
  const isChanged = snapshot.names.join() !== store.latest?.names.join();
  const isFetched = snapshot.fetch.every((name) => store.files.has(name));
  store.latest = snapshot;
  if (isChanged || !isFetched) store.pendingFetch = store.pendingFetch.then(fetchFiles);
  if (!isFetched) store.isPersisted = false;
  else if (!isChanged || !readSnapshot()?.names.length) writeSnapshot(snapshot);
  document.cookie = `c45_work=1; path=${appUrl.pathname.replace(/(.)\/$/, "$1")}; SameSite=Lax`;
}

function saveView(view) {
  if (!store.latest) return;
  const { tables, table } = store.latest.record;
  tables[table].view = view;
  if (store.latest.fetch.every((name) => store.files.has(name))) writeSnapshot(store.latest);
}

async function uploadSnapshot() {
  const { secret, record, inline, quizResults, names = [] } = readSnapshot() ?? {};
  store.latest = null;
  store.hasSnapshot = Boolean(record || store.navigation.linked);
  for (const name of names) {
    const body = await runTransaction((files, timestamps) => (touchFile(timestamps, name), files.get(name))).catch(() => null);
    if (body) await callServer(`file/${name}`, { method: "PUT", body, timeoutSeconds: FILE_TIMEOUT_SECONDS });
  }
  const json = { secret, record, inline, quizResults, appUrl, ...store.navigation };
  const { isLate } = await (await callServer("work", { json, timeoutSeconds: 30 })).json();
  store.navigation = {};
  if (isLate && store.hasSnapshot) triggerRerun();
}

addEventListener("beforeunload", (event) => store.isPersisted || event.preventDefault());
