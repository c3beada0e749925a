import java.util.Random;

/** Multiplies and solves matrices, and spreads heat on a grid: loops over arrays of doubles. */
public class Numerics {
    static double[][] multiply(double[][] a, double[][] b) {
        double[][] product = new double[a.length][b[0].length];
        for (int i = 0; i < a.length; i++) {
            for (int k = 0; k < b.length; k++) {
                for (int j = 0; j < b[k].length; j++) {
                    product[i][j] += a[i][k] * b[k][j];
                }
            }
        }
        return product;
    }

    /** Eliminates below the diagonal, and returns the sum of the pivots' magnitudes. */
    static double eliminate(double[][] m) {
        double pivots = 0;
        for (int column = 0; column < m.length; column++) {
            int best = column;
            for (int row = column + 1; row < m.length; row++) {
                if (Math.abs(m[row][column]) > Math.abs(m[best][column])) {
                    best = row;
                }
            }
            double[] pivot = m[best];
            m[best] = m[column];
            m[column] = pivot;
            pivots += Math.abs(pivot[column]);
            for (int row = column + 1; row < m.length; row++) {
                double factor = m[row][column] / pivot[column];
                for (int j = column; j < pivot.length; j++) {
                    m[row][j] -= factor * pivot[j];
                }
            }
        }
        return pivots;
    }

    static void diffuse(double[][] grid) {
        for (int i = 1; i < grid.length - 1; i++) {
            for (int j = 1; j < grid[i].length - 1; j++) {
                grid[i][j] = 0.25 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]);
            }
        }
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        double checksum = 0;
        for (int round = 0; round < 50; round++) {
            double[][] m = new double[240][];
            java.util.Arrays.setAll(m, row -> random.doubles(m.length).toArray());
            checksum += eliminate(multiply(m, m));
            for (int step = 0; step < 40; step++) {
                diffuse(m);
            }
            checksum += m[100][100];
        }
        System.out.println(Double.toHexString(checksum));
    }
}
