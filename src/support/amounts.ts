// Amounts for a glance, which read the same in English and in Chinese.

export function figure(number: number, maximumFractionDigits = 0): string {
  return number.toLocaleString("en-US", { maximumFractionDigits });
}

export function percent(share: number): string {
  return `${(100 * share).toLocaleString("en-US", { maximumSignificantDigits: 2 })}%`;
}

export function size(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${figure(bytes / 1000 ** power, 1)} ${units[power]}`;
}

export function lapse(seconds: number): string {
  if (seconds < 60) {
    return `${figure(seconds, seconds < 1 ? 2 : 1)} s`;
  }
  return seconds < 7200 ? `${figure(seconds / 60, 1)} min` : `${figure(seconds / 3600, 1)} h`;
}
