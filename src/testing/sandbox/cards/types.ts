export interface Action {
  functionName: string;
  parameters: Record<string, string>;
  loadIndicator?: string;
}

export interface OpenLink {
  url: string;
  openAs?: string;
  onClose?: string;
}

export type OnClick =
  | { kind: 'action' | 'compose' | 'openLinkAction'; action: Action }
  | { kind: 'link'; link: OpenLink }
  | { kind: 'authorize'; url: string };

export interface Icon {
  /** A member of `CardService.Icon`. */
  icon?: string;
  materialIcon?: { name: string };
  iconUrl?: string;
  altText?: string;
}

export interface TextButton {
  type: 'textButton';
  text: string;
  onClick: OnClick;
  /** A member of `CardService.TextButtonStyle`. */
  style?: string;
  backgroundColor?: string;
  disabled?: boolean;
  altText?: string;
}

export interface Switch {
  fieldName: string;
  value?: string;
  selected?: boolean;
  controlType?: string;
  onChange?: Action;
}

/** `text` in paragraphs and decorated text is Google's small subset of HTML. */
export interface DecoratedText {
  type: 'decoratedText';
  text: string;
  topLabel?: string;
  bottomLabel?: string;
  wrapText?: boolean;
  startIcon?: Icon;
  endIcon?: Icon;
  button?: TextButton;
  switchControl?: Switch;
  onClick?: OnClick;
}

export interface TextInput {
  type: 'textInput';
  fieldName: string;
  title?: string;
  hint?: string;
  value?: string;
  multiline?: boolean;
  onChange?: Action;
}

export interface SelectionInput {
  type: 'selectionInput';
  fieldName: string;
  title?: string;
  /** The default is `CHECK_BOX`. */
  selectionType?: 'CHECK_BOX' | 'RADIO_BUTTON' | 'DROPDOWN' | 'SWITCH';
  items: { text: string; value: string; selected: boolean }[];
  onChange?: Action;
}

export type Widget =
  | { type: 'textParagraph'; text: string; maxLines?: number }
  | { type: 'buttonSet'; buttons: TextButton[] }
  | { type: 'divider' }
  | DecoratedText
  | TextInput
  | SelectionInput
  | TextButton;

export interface Section {
  header?: string;
  collapsible?: boolean;
  numUncollapsibleWidgets?: number;
  widgets: Widget[];
}

export interface Card {
  type: 'card';
  name?: string;
  header?: { title: string; subtitle?: string; imageUrl?: string; imageStyle?: string; imageAltText?: string };
  sections: Section[];
  fixedFooter?: { primaryButton: TextButton; secondaryButton?: TextButton };
}

export type NavigationStep =
  { kind: 'push' | 'update'; card: Card } | { kind: 'pop' | 'popToRoot' } | { kind: 'popToNamed'; name: string };

/** What an add-on's callback may return, besides cards. */
export type CardResponse =
  | {
      type: 'actionResponse';
      navigation?: { steps: NavigationStep[] };
      notification?: { text: string };
      openLink?: OpenLink;
      stateChanged?: boolean;
    }
  | { type: 'universalActionResponse'; cards?: Card[]; openLink?: OpenLink }
  | { type: 'composeActionResponse'; draft: { id: string } };
