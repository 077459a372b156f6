export { List as default } from "../boards/tiles/List.js";
