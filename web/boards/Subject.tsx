// A board about one store, one hub or one parcel.
import { ChevronsUpDown, Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";
import type { ShownBoard } from "../../src/app/boards.js";
import { useSite } from "../api/site.js";
import { Button } from "../design/controls.js";
import { Empty, Loaded, Loading } from "../design/states.js";
import { inLanguage, t } from "../language/language.js";
import { nameOf } from "../language/terms.js";
import { type FilterProps, useValueName, useValues, ValuePanel } from "./Filters.js";
import { boardPath, filterTexts } from "./view.js";

interface SearchProps {
  board: ShownBoard;
  value?: string | undefined;
  /** There it has to tell which board it leads to. */
  isInMenu?: boolean;
}

export function SubjectSearch({ board, value, isInMenu }: SearchProps) {
  const site = useSite();
  const [, navigate] = useLocation();
  const { subject = "" } = board;
  const label = nameOf(site, subject);
  return (
    <form
      className="subject-search"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = String(new FormData(event.currentTarget).get("subject")).trim();
        event.currentTarget.reset();
        navigate(
          boardPath(board.name, { where: filterTexts({ [subject]: typed ? [typed] : [] }) }),
        );
      }}
    >
      <Search aria-hidden />
      <input
        key={value}
        name="subject"
        type="search"
        defaultValue={value}
        aria-label={`${inLanguage(board.title)}: ${label}`}
        placeholder={isInMenu ? inLanguage(board.title) : label}
        autoComplete="off"
      />
    </form>
  );
}

export function SubjectPicker(props: FilterProps) {
  const site = useSite();
  const [isOpen, setOpen] = useState(false);
  const [value] = props.view.where[props.name] ?? [];
  const shown = useValueName(props, value);
  return (
    <div className="filter">
      <Button look="chosen" onClick={() => setOpen(true)}>
        <span className="clipped">{value === undefined ? nameOf(site, props.name) : shown}</span>
        <ChevronsUpDown aria-hidden />
      </Button>
      {isOpen && <ValuePanel {...props} isSingle onClose={() => setOpen(false)} />}
    </div>
  );
}

interface WithSubjectProps extends Omit<FilterProps, "name"> {
  board: ShownBoard;
  children: ReactNode;
}

/** Shows its children once the board has its one value. */
export function WithSubject({ board, children, ...props }: WithSubjectProps) {
  const site = useSite();
  const { subject, search } = board;
  if (subject === undefined || props.view.where[subject]?.length === 1) {
    return children;
  }
  if (search) {
    const name = nameOf(site, subject);
    return (
      <Empty icon={Search}>
        {t(`${name}: type one into the search box.`, `请在搜索框中输入${name}。`)}
      </Empty>
    );
  }
  return <FirstValue name={subject} {...props} />;
}

/** The first that the reader may see, which for a store's manager is their own. */
function FirstValue(props: FilterProps) {
  const { name, view } = props;
  const query = useValues(props, { limit: 1 });
  const offered = query.isPlaceholderData ? undefined : query.data?.rows[0]?.[name];
  const first = view.where[name]?.[0] ?? offered ?? undefined;
  useEffect(() => {
    if (first !== undefined) {
      const where = filterTexts({ ...view.where, [name]: [first] });
      view.address.set({ where }, { replace: true });
    }
  });
  return (
    <Loaded query={query} height={320}>
      {() =>
        first === undefined ? (
          <Empty>{t("No data yet", "暂无数据")}</Empty>
        ) : (
          <Loading height={320} />
        )
      }
    </Loaded>
  );
}
