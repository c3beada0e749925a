import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.Locale;

public class DatesAndTimes {
    public static void main(String[] args) {
        LocalDate leap = LocalDate.of(2024, 2, 29);
        System.out.println(leap.plusYears(1) + " " + leap.getDayOfWeek() + " " + Period.between(LocalDate.EPOCH, leap)
            + " " + leap.with(TemporalAdjusters.lastInMonth(DayOfWeek.MONDAY)) + " " + leap.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        ZonedDateTime beforeGap = ZonedDateTime.of(2021, 3, 28, 1, 30, 0, 0, ZoneId.of("Europe/Paris"));
        System.out.println(beforeGap.plusHours(1) + " " + beforeGap.withZoneSameInstant(ZoneId.of("Asia/Kolkata")));
        System.out.println(Duration.between(beforeGap, beforeGap.plusDays(1)) + " " + Instant.parse("1969-12-31T23:59:59.5Z").toEpochMilli());
        System.out.println(DateTimeFormatter.ofPattern("EEEE d MMM uuuu HH:mm xxx", Locale.US).format(beforeGap));
        try {
            LocalDate.parse("2023-02-29");
        } catch (DateTimeParseException e) {
            System.out.println(e.getMessage());
        }
        long start = System.nanoTime();
        System.out.println((Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000) + " " + (System.nanoTime() >= start));
    }
}
