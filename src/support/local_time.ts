const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** The clock and calendar of the person's zone. */
export class LocalTime {
  #today?: { minute: number; sentence: string };

  /** Without a name, it is the system's zone. */
  constructor(private name?: string) {}

  /** The zone's IANA name. */
  get zone(): string {
    return this.name ??= Temporal.Now.timeZoneId();
  }

  /** The local date of an instant. */
  dateOf(ms: number): Temporal.PlainDate {
    return this.#zoned(ms).toPlainDate();
  }

  /** The first instant of a local day, in milliseconds. */
  startOf(date: Temporal.PlainDate): number {
    return date.toZonedDateTime(this.zone).epochMilliseconds;
  }

  /** An instant as a Date header has it, such as "Thu, 5 Mar 2026 09:12:00 +0100". */
  headerDate(ms: number): string {
    const { day, offset } = this.#parts(ms);
    return `${day} ${this.#zoned(ms).toPlainTime().toString({ smallestUnit: "second" })} ${offset}`;
  }

  /** An instant as the line above a quote has it, such as "Thu, 5 Mar 2026 at 09:12". */
  inWords(ms: number): string {
    return `${this.#parts(ms).day} at ${this.#zoned(ms).toPlainTime().toString({ smallestUnit: "minute" })}`;
  }

  #zoned(ms: number): Temporal.ZonedDateTime {
    return Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(this.zone);
  }

  #parts(ms: number): { day: string; offset: string } {
    const { dayOfWeek, day, month, year, offset } = this.#zoned(ms);
    return {
      day: `${WEEKDAYS[dayOfWeek - 1]!.slice(0, 3)}, ${day} ${MONTHS[month - 1]} ${year}`,
      offset: offset.slice(0, 6).replace(":", ""),
    };
  }

  /** A sentence that tells a model the date and the zone. Every HTTP request needs it, so it is kept for the minute. */
  today(): string {
    const minute = Math.floor(Date.now() / 60_000);
    if (this.#today?.minute !== minute) {
      const date = this.dateOf(Date.now());
      this.#today = { minute, sentence: `Today is ${WEEKDAYS[date.dayOfWeek - 1]} ${date} in ${this.zone}.` };
    }
    return this.#today.sentence;
  }
}
