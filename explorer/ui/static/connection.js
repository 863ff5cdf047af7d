// Requests to the server, script reruns, and the banner that reports failures.

const RETRY_MILLISECONDS = 2000;
// Streamlit loads its own scripts relative to this URL, so its directory is the app's root behind any proxy.
const navigationEntry = performance.getEntriesByType("navigation")[0], loadedUrl = navigationEntry?.name ?? location.href;
const appUrl = new URL(".", loadedUrl), routesPath = `${appUrl.pathname}_c45`;
const connection = {
  token: null,
  transport: null, // "routes" or "channel", as the first request finds
  isSessionExpired: false,
  isFailing: false,
  isMoveRejected: false,
  isConnected: true,
};
const banner = Object.assign(document.createElement("div"), { className: "c45-offline", role: "status", hidden: true });
document.body.append(banner);

class SessionExpiredError extends Error {}

function showConnection() {
  const isOffline = !connection.isConnected || connection.isFailing;
  banner.hidden = !isOffline && !connection.isMoveRejected;
  banner.textContent = banner.hidden ? "" : isOffline ? connection.offlineText : connection.moveErrorText;
}

// If the session has expired, the rerun also requests this tab's snapshot.
const triggerRerun = (moves = []) => connection.isConnected && connection.trigger?.("rerun", moves);

function recordFailure() {
  if (!connection.isFailing) setTimeout(pingServer, RETRY_MILLISECONDS);
  connection.isFailing = true;
  showConnection();
}

async function fetchRoute(path, { method, body, token, timeoutSeconds }) {
  const signal = AbortSignal.timeout(1000 * timeoutSeconds);
  const response = await fetch(`${routesPath}/${path}`, { method, body, signal, headers: { "C45-Client": token } });
  if (!response.headers.has("C45-Server")) throw new Error(`${path}: status ${response.status} did not come from the app's routes.`);
  connection.transport ??= "routes";
  return response;
}

async function sendRequest(path, request) {
  try {
    if (connection.transport !== "channel") return await fetchRoute(path, request);
  } catch (error) {
    if (connection.transport === "routes" || error.name === "TimeoutError") throw error;
    connection.transport = "channel";
    stopDeferringMessages(); // the channel's own messages would wait for themselves
  }
  if (!connection.isConnected) throw new Error(`${path}: Streamlit is disconnected.`);
  // Without deferred messages the server must have each step at once, so none may come from the prefetch cache.
  return path === "prefetch" ? new Response(null, { status: 501 }) : fetchThroughChannel(path, request);
}

async function callServer(path, { method = "POST", json, body = JSON.stringify(json), timeoutSeconds = 10 } = {}) {
  const { token } = connection;
  let response;
  try {
    response = await sendRequest(path, { method, body, token, timeoutSeconds });
  } catch (error) {
    recordFailure();
    throw error;
  }
  const isExpired = response.status === 410;
  connection.isFailing = false;
  if (response.ok || path === "move") connection.isMoveRejected = !response.ok && !isExpired;
  showConnection();
  if (isExpired) {
    connection.isSessionExpired ||= token === connection.token;
    throw new SessionExpiredError();
  }
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

async function pingServer() {
  const wasFailing = connection.isFailing;
  try {
    await callServer("ping", { json: null, timeoutSeconds: 4 });
    if (wasFailing) triggerRerun();
  } catch (error) {
    if (error instanceof SessionExpiredError) triggerRerun();
    else if (wasFailing) setTimeout(pingServer, RETRY_MILLISECONDS);
  }
}

// Streamlit reconnects by itself, but does not check whether its session still exists.
observeConnection((isConnected) => {
  const wasConnected = connection.isConnected;
  connection.isConnected = isConnected;
  showConnection();
  if (!isConnected) rejectPendingRequests(new Error("Streamlit has disconnected."));
  if (connection.isConnected && !wasConnected) setTimeout(triggerRerun, 50);
});
for (const name of ["online", "offline"]) addEventListener(name, pingServer);
document.addEventListener("visibilitychange", () => document.hidden || connection.isSessionExpired || pingServer()); // as after a sleep
