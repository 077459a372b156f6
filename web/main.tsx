import "./design/tokens.css";
import "./design/base.css";
import { createRoot } from "react-dom/client";
import { takeTokenFromAddress } from "./api/session.js";
import { LOCALE } from "./language/language.js";
import { App } from "./shell/App.js";
import { applyTheme, chosenTheme } from "./shell/theme.js";

document.documentElement.lang = LOCALE;
applyTheme(chosenTheme());
takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
createRoot(document.getElementById("app") ?? document.body).render(<App />);
