// Imported first, this lets a test's few rows take the ways of large tables once there are six.
import { vi } from "vitest";

vi.mock("../../src/engine/many-rows.js", () => ({ MANY_ROWS: 6 }));
