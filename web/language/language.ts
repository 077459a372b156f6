// A text stands in both languages where it is used, so neither can be forgotten.
export type Language = "en" | "zh";

export interface Words {
  en?: string | undefined;
  zh?: string | undefined;
}

const KEY = "tallyhouse.language";

function preferred(): Language {
  const asked = new URLSearchParams(location.search).get("lang");
  return (asked ?? localStorage.getItem(KEY) ?? navigator.language).startsWith("zh") ? "zh" : "en";
}

/** Fixed for the life of the page, so texts can be constants. */
export const LANGUAGE = preferred();

export const LOCALE = LANGUAGE === "zh" ? "zh-CN" : "en-GB";

export function t<Text>(english: Text, chinese: Text): Text {
  return LANGUAGE === "zh" ? chinese : english;
}

/** What a project wrote, in the other language if need be. */
export function inLanguage(words: Words | undefined): string | undefined {
  return words?.[LANGUAGE] ?? words?.en ?? words?.zh;
}

/** Nothing is lost by loading again, since the address holds the whole view. */
export function chooseLanguage(language: Language): void {
  localStorage.setItem(KEY, language);
  const address = new URL(location.href);
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
  location.reload();
}
