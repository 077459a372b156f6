export { installChromium as setup } from "../../scripts/chromium.js";
