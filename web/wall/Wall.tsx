import type { ShownBoard } from "../../src/app/boards.js";
import { BoardPage } from "../boards/BoardPage.js";

export default function Wall({ board }: { board: ShownBoard }) {
  return <BoardPage board={board} />;
}
