// Sends files end to end in equal parts, so that ten thousand small ones and one huge zip travel alike.

const LANES = 3;
const WAITS_SECONDS = [0.5, 1, 2, 4, 8, 15, 30, 30];
const STALLED_SECONDS = 60;

// `reason` names one of the page's own sentences, for when the server gave none.
export class Failure extends Error {
  constructor(reason, message = "") {
    super(message);
    this.reason = reason;
  }
}

export class Transfer {
  #stop = new AbortController();
  #plan;

  constructor(token, { onProgress, onRetry }) {
    Object.assign(this, { token, onProgress, onRetry });
  }

  // Resolves to the address at which the upload can be followed.
  async send(url, files) {
    this.#plan = await this.#request("POST", url, JSON.stringify(files.map((file) => file.size)));
    const parts = cut(files, this.#plan.part_bytes);
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const sent = parts.map(() => 0);
    const report = (index, bytes) => {
      sent[index] = bytes;
      this.onProgress(sent.reduce((sum, each) => sum + each), total);
    };
    report(0, 0);
    const queue = parts.entries();
    const lane = async () => {
      for (const [index, pieces] of queue) {
        const body = await read(pieces);
        await this.#request("PUT", this.#plan.parts[index], body, (bytes) => report(index, bytes));
      }
    };
    await Promise.all(Array.from({ length: LANES }, lane));
    const { page } = await this.#request("POST", this.#plan.finish);
    this.#plan = null;
    return page;
  }

  // If this request is lost too, the server removes the parts once they have lain idle.
  cancel() {
    this.#stop.abort();
    if (this.#plan) {
      const options = { method: "POST", headers: { "X-CSRFToken": this.token }, keepalive: true };
      fetch(this.#plan.cancel, options).catch(() => {});
    }
    this.#plan = null;
  }

  async #request(method, url, body, onSent) {
    for (const wait of [...WAITS_SECONDS, null]) {
      this.#stop.signal.throwIfAborted();
      const { status, response, responseURL } = await this.#attempt(method, url, body, onSent);
      this.#stop.signal.throwIfAborted();
      const toSignIn = status && new URL(responseURL).pathname !== url;
      if (toSignIn || status === 403 || status === 404) throw new Failure("signedOut");
      if (status >= 200 && status < 300) return response;
      const passing = status === 0 || status === 408 || status >= 500;
      if (!passing || wait === null) throw new Failure("failed", response?.message ?? response?.detail);
      this.onRetry();
      await new Promise((resume) => setTimeout(resume, 1000 * wait));
    }
  }

  // XMLHttpRequest, because fetch does not tell how much of a body has gone.
  #attempt(method, url, body, onSent) {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let watchdog = setTimeout(abort, 1000 * STALLED_SECONDS);
    request.upload.onprogress = ({ loaded }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, 1000 * STALLED_SECONDS);
      onSent?.(loaded);
    };
    this.#stop.signal.addEventListener("abort", abort);
    request.open(method, url);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-CSRFToken", this.token);
    request.send(body);
    return new Promise((resolve) => {
      request.onloadend = () => {
        clearTimeout(watchdog);
        this.#stop.signal.removeEventListener("abort", abort);
        resolve(request);
      };
    });
  }
}

// For each part, the slices of files that make it up.
function cut(files, partBytes) {
  const parts = [];
  let room = 0;
  for (const file of files) {
    for (let at = 0; at < file.size; ) {
      if (room === 0) {
        parts.push([]);
        room = partBytes;
      }
      const length = Math.min(room, file.size - at);
      parts.at(-1).push(file.slice(at, at + length));
      at += length;
      room -= length;
    }
  }
  return parts;
}

// Read before sending, or a scratched disc would look like a dropped connection.
async function read(pieces) {
  try {
    return new Blob([await new Blob(pieces).arrayBuffer()]);
  } catch {
    throw new Failure("unreadable");
  }
}
