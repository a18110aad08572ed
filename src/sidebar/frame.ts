// A frame is a card of the sidebar's own with room for agents' sections. This fits those in, and ties their buttons
// and fields to the agent that they came from.
import {
  type ActionInput,
  type Button,
  type Card,
  type Optional,
  paragraph,
  type Section,
  section,
  toned,
  type Widget,
} from '../core/cards';
import { type MailroomError, type Result, recovering, unwrap } from '../core/errors';
import { last, sumOf } from '../core/lists';
import { draw, present, widgetsIn } from './draw';
import type { Form, Request } from './events';
import { countWidgets, cutToFit, firstPage, PAGE_SIZE } from './pages';

/** What an agent gave for a card, or why it could not. */
export interface AgentPart {
  agent: { id: string; name: string };
  sections: Result<Optional<Section>[]>;
}

/** The card that an agent's button is on. `own` is one that an action of the agent returned. */
export type Screen = 'home' | 'thread' | 'lessons' | 'own';

/** A press of an agent's button. */
export interface AgentPress {
  agentId: string;
  action: string;
  input: ActionInput;
  screen: Screen;
  /** What was typed into other agents' fields. */
  otherFields: Form;
}

/**
 * What an agent's button carries. `fields` gives the name on the card for each of the agent's own names. A card that
 * is all the agent's needs none.
 */
interface ButtonData extends Pick<AgentPress, 'agentId' | 'action' | 'screen'> {
  parameters: Record<string, string>;
  fields?: Record<string, string>;
}

const asNamed = (names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, name]));

export function readAgentPress({ parameters: { data = '{}' }, form }: Request): AgentPress {
  const { parameters = {}, fields = asNamed(Object.keys(form)), ...button }: ButtonData = JSON.parse(data);
  const own = Object.entries(fields).flatMap(([name, onCard]) => (form[onCard] ? [[name, form[onCard]]] : []));
  const others = Object.entries(form).filter(([name]) => !Object.values(fields).includes(name));
  return { ...button, input: { parameters, form: Object.fromEntries(own) }, otherFields: Object.fromEntries(others) };
}

const fieldNames = (sections: Section[]): string[] =>
  sections.flatMap(widgetsIn).flatMap((widget) => ('name' in widget ? [widget.name] : []));

/**
 * Sends every button to the agent's own actions, whatever it names, and fills its fields from `typed`. A field whose
 * name is `taken` gets another, as Google refuses a card on which two have the same.
 */
export function tieToAgent(card: Card, agentId: string, screen: Screen, typed: Form = {}, taken: string[] = []): Card {
  const sections = present(card.sections);
  const nameOnCard = (name: string): string => (taken.includes(name) ? `${agentId}.${name}` : name);
  const fields =
    screen === 'own' ? undefined : Object.fromEntries(fieldNames(sections).map((name) => [name, nameOnCard(name)]));

  const tieButton = (button: Button): Button => {
    if (!('action' in button)) return button;
    const data: ButtonData = { agentId, action: button.action, screen, parameters: button.parameters ?? {}, fields };
    return { ...button, action: 'agent', parameters: { data: JSON.stringify(data) } };
  };
  const tieWidget = (widget: Widget): Widget => {
    if (widget.kind === 'buttons') return { ...widget, buttons: present(widget.buttons).map(tieButton) };
    if (widget.kind === 'row') return { ...widget, button: widget.button && tieButton(widget.button) };
    if (widget.kind === 'paragraph') return widget;
    const name = nameOnCard(widget.name);
    if (widget.kind === 'field') return { ...widget, name, value: typed[name] ?? widget.value };
    if (widget.kind === 'choice') return { ...widget, name, chosen: typed[name] ?? widget.chosen };
    return { ...widget, name, isOn: typed[name] === 'true' || widget.isOn };
  };
  return {
    title: card.title,
    sections: sections.map((each) => ({ ...each, widgets: widgetsIn(each).map(tieWidget) })),
    footer: card.footer && tieButton(card.footer),
  };
}

/** A toast is gone in seconds, so what went wrong also stays on the card. */
export function problemSection(problem: string | undefined): Optional<Section> {
  return problem && section(undefined, [paragraph(toned('bad', problem))]);
}

const brokenPart = (agentName: string, { message }: MailroomError): Optional<Section> =>
  problemSection(`${agentName} cannot show its part of this card. ${message}`);

/** Each part is drawn alone first, as one widget that Google refuses would take the whole card with it. */
function drawableParts(parts: AgentPart[], screen: Screen, typed: Form): Card[] {
  const taken: string[] = [];
  return parts.map(({ agent, sections }) => {
    const drawable = (): Section[] => {
      const tied = tieToAgent({ title: agent.name, sections: unwrap(sections) }, agent.id, screen, typed, taken);
      if (countWidgets(tied.sections) > 0) draw(firstPage(tied), () => 'https://mail.google.com/');
      return present(tied.sections);
    };
    const usable = recovering(drawable, (error) => present([brokenPart(agent.name, error)]));
    taken.push(...fieldNames(usable));
    return { title: agent.name, sections: usable };
  });
}

/** A shorter beginning of a part would be of no use. */
const LEAST_SHARE = 8;

/** Small parts stay whole, and the large ones share what is left. If there are very many, the last go on a further page. */
function shareRoom(parts: Card[], room: number): Section[] {
  const sizes = parts.map(({ sections }) => countWidgets(sections));
  const usedWith = (most: number): number => sumOf(sizes, (size) => Math.min(size, most));
  let most = room;
  while (most > LEAST_SHARE && usedWith(most) > room) most -= 1;
  const shares = parts.flatMap(({ title, sections }) => cutToFit(present(sections), most, { title, sections: [] }));
  return cutToFit(shares, room, { sections: [] });
}

/** The agents' sections, by where they go. A frame uses only the places that `PLACES` gives it. */
export interface Placed {
  top: Section[];
  bottom: Section[];
  /** Those without a place, and those for a place that this frame lacks. */
  body: Section[];
  widgetsFor(place: NonNullable<Section['place']>): Widget[];
}

const PLACES: Record<Screen, Section['place'][]> = {
  home: ['top', 'bottom', 'controls', 'scores'],
  thread: ['top', 'bottom', 'controls', 'label'],
  lessons: [],
  own: [],
};

/** Builds the frame with the agents' sections in it. However many those are, the frame loses none of its own. */
export function fillFrame(screen: Screen, parts: AgentPart[], typed: Form, frame: (placed: Placed) => Card): Card {
  const filledWith = (sections: Section[]): Card => {
    const at = (wanted: Section['place']): Section[] => sections.filter(({ place }) => place === wanted);
    return frame({
      top: at('top'),
      bottom: at('bottom'),
      body: sections.filter(({ place }) => !PLACES[screen].includes(place)),
      widgetsFor: (place) => at(place).flatMap(widgetsIn),
    });
  };
  const room = Math.max(PAGE_SIZE - countWidgets(filledWith([]).sections), LEAST_SHARE);
  return filledWith(shareRoom(drawableParts(parts, screen, typed), room));
}

/** Makes one row of buttons that follow each other. */
export function joinButtons(widgets: Widget[]): Widget[] {
  const joined: Widget[] = [];
  for (const widget of widgets) {
    const previous = last(joined);
    if (widget.kind === 'buttons' && previous?.kind === 'buttons')
      joined[joined.length - 1] = { kind: 'buttons', buttons: [...previous.buttons, ...widget.buttons] };
    else joined.push(widget);
  }
  return joined;
}
