// Letting a phone or a tablet in: the button in the header, and its QR code.
import { ask, html, note, svg } from "./elements.js";
import { call } from "./server.js";
import { tr } from "./words.js";

const QUIET_ZONE = 4;

function qrCode(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const size = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  return svg("svg", { class: "qr", viewBox, role: "img", "aria-label": tr("QR code") }, svg("path", { d: squares.join("") }));
}

function invitation([first, ...others]) {
  if (!first) return html("p", {}, tr("This computer is on no local network, so no phone can reach it."));
  const shown = ({ address, code }) => [qrCode(code), html("code", {}, address)];
  return [
    shown(first),
    note(tr("If nothing opens, allow Python in this computer's firewall. A guest network often keeps devices apart.")),
    others.length > 0 && html("details", {}, html("summary", {}, tr("This computer's other networks")), others.map(shown)),
  ];
}

export async function shareButton(button) {
  const isShared = async () => {
    const is = await call("GET", ["sharing"]);
    button.textContent = is ? tr("Shared") : tr("On a phone");
    button.classList.toggle("shared", is);
    return is;
  };
  button.addEventListener("click", async () => {
    const question = tr("Open the app to a phone or a tablet on this wifi? Whoever has the QR code can see and change your boxes and games, until you stop sharing.");
    if (!(await isShared()) && !(await ask(question, [["yes", tr("Start sharing")], ["", tr("Cancel")]]))) return;
    const invitations = await call("POST", ["sharing"], undefined, { screen: location.hash });
    await isShared();
    const answers = [["", tr("Close")], ["stop", tr("Stop sharing")]];
    if (!(await ask(tr("Scan this with a phone or a tablet that is on the same wifi."), answers, invitation(invitations)))) return;
    await call("DELETE", ["sharing"]);
    await isShared();
  });
  await isShared();
}
