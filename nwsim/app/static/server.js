// Talking to the server, and following its jobs.
import { button, html, row, showFailure } from "./elements.js";
import { facts, tr } from "./words.js";

const language = document.documentElement.lang;

export const address = (...parts) => `/${parts.map(encodeURIComponent).join("/")}?lang=${language}`;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const MOST_BYTES_PAST_A_RELOAD = 15_000; // browsers allow 64 kB for all such requests together
let isCutOff = false;

export async function call(method, path, body, query = {}) {
  const isFile = body instanceof Blob;
  const most = path.at(-1) === "photo" ? facts.mostPhotoBytes : facts.mostBytes;
  if (isFile && body.size > most) {
    throw new Refusal(tr("that is over {most} MB, which is more than the app takes.", { most: most / 1e6 }), 413);
  }
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const sent = { method, headers, body: isFile ? body : JSON.stringify(body) };
  sent.keepalive = method === "PUT" && !isFile && sent.body.length < MOST_BYTES_PAST_A_RELOAD;
  const more = Object.entries(query).map(([name, value]) => `&${name}=${encodeURIComponent(value)}`);
  const response = await fetch(address("api", ...path) + more.join(""), sent).catch(() => {
    isCutOff = true;
    if (["127.0.0.1", "localhost"].includes(location.hostname)) throw new Refusal(tr("The app does not answer. Start nwsim app again, and then try once more."), 0);
    throw new Refusal(tr("The app does not answer. Check the wifi. If sharing has stopped, start it on the computer and scan the new code."), 0);
  });
  if (isCutOff && response.ok) showFailure("");
  isCutOff = response.status === 401;
  const answer = await response.json().catch(() => ({ error: tr("Something went wrong. The terminal may say why.") }));
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

// Tells `show` how the job is doing, and resolves to it once it has ended.
export async function follow(job, show) {
  while (job.state === "running") {
    show(job);
    await pause(300);
    job = (await call("GET", ["jobs"])).find((each) => each.number === job.number) ?? { state: "cancelled" };
  }
  if (job.state === "failed") throw new Refusal(job.result, 400);
  return job;
}

// Only a review can tell how many games it will need.
export function progress(job, what) {
  const games = tr("{count} games played", { count: job.games.toLocaleString(language) });
  return row(
    html("progress", { "aria-label": what, max: job.expected || 1, value: job.games && job.kind === "review" ? job.games : null }),
    html("span", {}, `${what} `, job.compiling ? tr("Compiling, only this once.") : job.games > 0 && games),
    button(tr("Cancel"), () => call("DELETE", ["jobs", job.number])),
  );
}

// What the first start compiles. A seat needs the part of its own name.
function whatIsAwaited(part) {
  if (part === "person") return tr("Getting ready to play. Only the first time does that take a while.");
  if (part === "figures") return tr("Getting ready to work out how often you win. You can enter your box or play meanwhile.");
  if (part === "hints") return tr("Getting the hints ready. You can play on meanwhile.");
  return tr("Getting the computer ready to play. Only the first time does that take a while.");
}

const awaited = new Map(); // by each call of `ready`; the banner names the last
let isAllReady = false;

// Resolves once the server can answer for these parts without compiling.
export async function ready(...parts) {
  const [banner, { hash }] = [document.getElementById("warming"), location];
  try {
    while (!isAllReady) {
      const jobs = (await call("GET", ["jobs"])).filter(({ state, unready }) => state === "running" && unready.length);
      isAllReady = !jobs.length;
      const part = parts.find((each) => jobs.some(({ unready }) => unready.includes(each)));
      if (!part) return;
      if (jobs.some(({ compiling }) => compiling) && hash === location.hash) awaited.set(parts, whatIsAwaited(part));
      else awaited.delete(parts);
      showAwaited(banner);
      await pause(200);
    }
  } finally {
    awaited.delete(parts);
    showAwaited(banner);
  }
}

function showAwaited(banner) {
  const text = [...awaited.values()].at(-1) ?? "";
  if (banner.textContent !== text) Object.assign(banner, { textContent: text, hidden: !text });
}
