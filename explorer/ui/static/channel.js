// Sends requests through Streamlit's own connection, for a host that does not forward our routes. See channel.py.

const channel = { pendingRequests: new Map(), nextId: 0, isMounted: Boolean(window.c45SetChannelState) };

const encodeBase64 = (content) => new Promise((resolve) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
  reader.readAsDataURL(new Blob([content]));
});
const decodeBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

// Streamlit merges the updates of one task into one message, which would reduce a full rerun to the channel's fragment.
const sendPendingRequests = () => setTimeout(() => {
  window.c45SetChannelState?.("requests", Object.fromEntries([...channel.pendingRequests].map(([id, { request }]) => [id, request])));
});

async function fetchThroughChannel(path, { method, body = "", token, timeoutSeconds }) {
  const id = String(channel.nextId++), request = { path, method, token, body: await encodeBase64(body) };
  let timer, idleSeconds = 0;
  try {
    const response = await new Promise((resolve, reject) => {
      channel.pendingRequests.set(id, { request, resolve, reject });
      // The server responds only after the current script run, which may be long.
      timer = setInterval(() => {
        idleSeconds = isScriptRunning() ? 0 : idleSeconds + 1;
        if (idleSeconds > timeoutSeconds) reject(new Error(`${path}: timed out.`));
      }, 1000);
      sendPendingRequests();
    });
    return new Response(decodeBase64(response.body), { status: response.status });
  } finally {
    clearInterval(timer);
    channel.pendingRequests.delete(id);
    if (method === "GET") sendPendingRequests(); // so that the server releases the file
  }
}

const rejectPendingRequests = (error) => channel.pendingRequests.forEach(({ reject }) => reject(error));

document.addEventListener("c45-responses", ({ detail: responses }) => {
  if (!channel.isMounted && channel.pendingRequests.size) sendPendingRequests();
  channel.isMounted = true;
  for (const [id, response] of Object.entries(responses ?? {})) channel.pendingRequests.get(id)?.resolve(response);
});
