import java.util.*;

/** Finds shortest routes on a road map: a priority queue, and pointer chasing through a graph of objects. */
public class Routes {
    static final class Town {
        final List<Road> roads = new ArrayList<>();
        long distance;
    }

    record Road(Town to, int length) {}

    record Visit(Town town, long distance) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Long.compare(distance, other.distance);
        }
    }

    static long totalDistance(List<Town> towns, Town start) {
        towns.forEach(town -> town.distance = Long.MAX_VALUE);
        start.distance = 0;
        Queue<Visit> frontier = new PriorityQueue<>(List.of(new Visit(start, 0)));
        long total = 0;
        for (Visit visit; (visit = frontier.poll()) != null; ) {
            if (visit.distance > visit.town.distance) {
                continue;
            }
            total += visit.distance;
            for (Road road : visit.town.roads) {
                long distance = visit.distance + road.length;
                if (distance < road.to.distance) {
                    road.to.distance = distance;
                    frontier.add(new Visit(road.to, distance));
                }
            }
        }
        return total;
    }

    public static void main(String[] args) {
        Random random = new Random(8);
        int side = 150;
        List<Town> towns = new ArrayList<>();
        for (int i = 0; i < side * side; i++) {
            towns.add(new Town());
        }
        for (int i = 0; i < towns.size(); i++) {
            for (int step : new int[] {1, -1, side, -side}) {
                towns.get(i).roads.add(new Road(towns.get(Math.floorMod(i + step, towns.size())), 1 + random.nextInt(50)));
            }
        }
        long checksum = 0;
        for (int i = 0; i < 250; i++) {
            checksum = checksum * 31 + totalDistance(towns, towns.get(random.nextInt(towns.size())));
        }
        System.out.println(checksum);
    }
}
