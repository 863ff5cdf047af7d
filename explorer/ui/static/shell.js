// The component mounted at the start and the end of every page. shell.py concatenates the other scripts before it.

// replaceState keeps steps out of the browser history. Safari throws if it is called too often.
let querySuffix = "";
function updateUrl(viewQuery) {
  const query = [viewQuery, querySuffix].filter(Boolean).join("&");
  try {
    if (location.search.slice(1) !== query || location.hash) history.replaceState(history.state, "", location.pathname + (query && "?" + query));
  } catch {}
}

// The style sheet appends this to the label of Settings, as the pruning toggle changes it without a script run.
const showChangedSettingCount = (count) => document.documentElement.style.setProperty("--changed-settings", count ? `" (${count})"` : "none");

function incrementRunCount() {
  const { dataset } = document.documentElement;
  dataset.run = Number(dataset.run ?? 0) + 1;
}

let uploadedToken = null, isUploaded = null, lastRun = null;

function configureClient({ token, offlineText, moveErrorText, uploadText, language, persistentQuery }) {
  document.documentElement.lang = language;
  document.documentElement.style.setProperty("--upload-text", JSON.stringify(uploadText));
  querySuffix = persistentQuery;
  if (token !== connection.token) {
    Object.assign(connection, { token, isSessionExpired: false });
    Object.assign(player, { moveCount: 0, unsentMove: null, prefetched: new Map() });
  }
  Object.assign(connection, { offlineText, moveErrorText });
  if (uploadedToken === token) return;
  uploadedToken = token;
  isUploaded = uploadSnapshot().then(() => true, () => (uploadedToken = null));
}

async function onRunEnd({ run, query, changedSettingCount, frame, moveCount, work: snapshot, hasReceivedSnapshot }) {
  if (run === lastRun) return;
  lastRun = run;
  // A server that has not received this tab's snapshot must not overwrite it.
  if (hasReceivedSnapshot || !store.hasSnapshot) saveSnapshot(snapshot);
  else if ((await isUploaded) || run !== lastRun) return; // a rerun follows, with the restored view
  if (frame) return showFrameFromRun(frame, moveCount);
  clearFrames();
  updateUrl(query);
  showChangedSettingCount(changedSettingCount);
  incrementRunCount();
}

// Streamlit's Copy buttons call this, and its table editor needs the object to exist in order to paste.
(navigator.clipboard ??= {}).writeText = async (text) => copyToClipboard(text);

export default function ({ data, setTriggerValue }) {
  configureClient(data); // either instance may mount first
  if (data.work) onRunEnd(data);
  else connection.trigger = setTriggerValue;
}
