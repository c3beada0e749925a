import java.util.ArrayList;
import java.util.List;

/** Renders reflecting spheres: floating point on short-lived vectors. */
public class RayTracer {
    record Vec(double x, double y, double z) {
        Vec plus(Vec v) {
            return new Vec(x + v.x, y + v.y, z + v.z);
        }

        Vec minus(Vec v) {
            return new Vec(x - v.x, y - v.y, z - v.z);
        }

        Vec times(double k) {
            return new Vec(x * k, y * k, z * k);
        }

        double dot(Vec v) {
            return x * v.x + y * v.y + z * v.z;
        }

        Vec unit() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }

    record Sphere(Vec centre, double radius, Vec colour) {
        double distance(Vec origin, Vec direction) {
            Vec toCentre = centre.minus(origin);
            double along = toCentre.dot(direction), gap = along * along - toCentre.dot(toCentre) + radius * radius;
            return gap < 0 ? -1 : along - Math.sqrt(gap);
        }
    }

    record Hit(Sphere sphere, double distance) {}

    static final Vec LIGHT = new Vec(-1, 2, -1).unit(), SKY = new Vec(0.2, 0.3, 0.5);

    static Hit nearest(List<Sphere> scene, Vec origin, Vec direction) {
        Hit best = null;
        for (Sphere sphere : scene) {
            double distance = sphere.distance(origin, direction);
            if (distance > 1e-6 && (best == null || distance < best.distance)) {
                best = new Hit(sphere, distance);
            }
        }
        return best;
    }

    static Vec trace(List<Sphere> scene, Vec origin, Vec direction, int bounces) {
        Hit hit = nearest(scene, origin, direction);
        if (hit == null) {
            return SKY;
        }
        Vec point = origin.plus(direction.times(hit.distance)), normal = point.minus(hit.sphere.centre).unit();
        Vec colour = hit.sphere.colour.times(nearest(scene, point, LIGHT) == null ? Math.max(0.1, normal.dot(LIGHT)) : 0.1);
        if (bounces == 0) {
            return colour;
        }
        return colour.plus(trace(scene, point, direction.minus(normal.times(2 * direction.dot(normal))), bounces - 1).times(0.4));
    }

    public static void main(String[] args) {
        List<Sphere> scene = new ArrayList<>(List.of(new Sphere(new Vec(0, -1002, 0), 1000, new Vec(0.6, 0.6, 0.6))));
        for (int i = 0; i < 24; i++) {
            scene.add(new Sphere(new Vec(i % 6 * 2 - 5, i % 5 * 0.5 - 1, 8 + i / 6 * 2), 0.9, new Vec(i % 2, i % 3 / 2.0, i % 4 / 3.0)));
        }
        int size = 1900;
        long checksum = 0;
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                Vec colour = trace(scene, new Vec(0, 1, 0), new Vec(x - size / 2.0, size / 2.0 - y, size).unit(), 4);
                checksum = checksum * 31 + (int) (255 * (colour.x + colour.y + colour.z));
            }
        }
        System.out.println(checksum);
    }
}
