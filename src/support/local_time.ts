const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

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
    return Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(this.zone).toPlainDate();
  }

  /** The first instant of a local day, in milliseconds. */
  startOf(date: Temporal.PlainDate): number {
    return date.toZonedDateTime(this.zone).epochMilliseconds;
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
