import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { encodeLink } from "../run/link";
import { CopyField } from "../ui/CopyField";
import { Dialog } from "../ui/Dialog";
import { TabsOrSelect } from "../ui/fields";
import { Header } from "../ui/Header";
import { Icon, IconButton } from "../ui/Icon";
import { Fault } from "../ui/Notice";
import type { Desk } from "./desk";

interface Props<Design, View> {
  page: "Compare" | "Studies";
  desk: Desk<Design, View>;
  /** What the ready examples are called. */
  shelf: string;
  /** Tells what a link holds. */
  sharing: string;
  onShare?: () => void;
  /** Makes a first sheet of the user's own. */
  onBuild: () => void;
  children: ComponentChildren;
}

/** What surrounds a comparison or a study: the header, Undo, Share, and the shelf of ready examples. */
export function DeskPage<Design, View>({
  page,
  desk,
  shelf,
  sharing,
  onShare,
  onBuild,
  children,
}: Props<Design, View>) {
  const [link, setLink] = useState<string | null>(null);
  const own = desk.own.value;
  const current = desk.isOwn.value ? "own" : (desk.example.value?.name ?? "shared");
  const options = {
    ...Object.fromEntries(desk.examples.map(({ name, tab }) => [name, tab])),
    own: own ? "Your own" : "Build your own",
    ...(current === "shared" && { shared: "From a link" }),
  };

  function pick(name: string) {
    const sheet = name === "own" ? own : desk.examples.find((example) => example.name === name);
    if (sheet) desk.open(sheet);
    else if (name === "own") onBuild();
  }

  async function share() {
    onShare?.();
    setLink(`${location.origin}${location.pathname}#${await encodeLink(desk.history.present.value)}`);
  }

  function dismiss() {
    desk.problem.value = null;
  }

  return (
    <div class="desk">
      <Header current={page}>
        <IconButton
          icon="undo"
          label="Undo"
          aria-disabled={!desk.history.past.value.length}
          onClick={() => desk.undo()}
        />
        <button type="button" class="quiet" onClick={share}>
          <Icon name="link" /> Share
        </button>
      </Header>
      <main>
        <h1 class="visually-hidden">{page}</h1>
        <div class="shelf">
          <span aria-hidden="true">{shelf}</span>
          <TabsOrSelect<string> label={shelf} value={current} options={options} onChange={pick} />
        </div>
        <Fault text={desk.problem.value} onDismiss={dismiss} />
        {children}
      </main>
      {link && (
        <Dialog title="Share" onClose={() => setLink(null)}>
          <p>{sharing}</p>
          <CopyField label="Link" text={link} />
        </Dialog>
      )}
    </div>
  );
}
