/** What a word can tell of the mail that it stands in. One bit each, since a word may mean several things. */
export const Meaning = {
  /** A code of any kind. */
  code: 1 << 0,
  /** A matter with codes of its own, which open no account: an order, a discount, a meeting. */
  otherTopic: 1 << 1,
  signIn: 1 << 2,
  /** Proving who one is. */
  verify: 1 << 3,
  /** Said of sign-in codes, but as often of bookings and doors. */
  confirm: 1 << 4,
  /** Good once, or for a short time. */
  oneTime: 1 << 5,
  password: 1 << 6,
  /** Getting a password or an account back. */
  reset: 1 << 7,
  /** Choosing a password, which mail also speaks of when nothing was lost. */
  choose: 1 << 8,
  /** The change has been made already. */
  done: 1 << 9,
  link: 1 << 10,
  /** What services add to a secret: do not share it, and ignore it if you did not ask. */
  caution: 1 << 11,
  account: 1 << 12,
  expiry: 1 << 13,
  minutes: 1 << 14,
  /** The label of a number that any mail may hold, such as a postal code. It says nothing of the rest of the mail. */
  otherNumber: 1 << 15,
} as const;

/**
 * One language's words, in lower case and parted by commas. A `*` stands for any letters at that end of a word. Chinese,
 * Japanese, Korean and Thai need none, and Arabic and Hebrew need none in front. The longest entry at a place wins.
 */
export type Vocabulary = Partial<Record<keyof typeof Meaning, string>>;
