import java.io.BufferedReader;
import java.io.FileReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints J48's best time in seconds for an ARFF file, without reading it, and the tree's size. */
public class TimeJ48 {
    public static void main(String[] arguments) throws Exception {
        Instances data = new Instances(new BufferedReader(new FileReader(arguments[0])));
        data.setClassIndex(data.numAttributes() - 1);
        for (int warming = 0; warming < 3; warming++) {
            new J48().buildClassifier(new Instances(data, 0, Math.min(data.size(), 100_000 / data.numAttributes())));
        }
        J48 tree = null;
        double best = Double.POSITIVE_INFINITY, spent = 0;
        for (int run = 0; run < 10 && spent < 8; run++) {
            long start = System.nanoTime();
            (tree = new J48()).buildClassifier(data);
            double seconds = (System.nanoTime() - start) / 1e9;
            best = Math.min(best, seconds);
            spent += seconds;
        }
        System.out.println(best + " " + (int) tree.measureTreeSize());
    }
}
