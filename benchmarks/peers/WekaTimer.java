import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.Random;
import java.util.concurrent.Callable;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.classifiers.bayes.AODE;
import weka.classifiers.bayes.BayesNet;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.bayes.net.search.local.TAN;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;
import weka.filters.supervised.attribute.Discretize;

/** Reads lines of "job, tab, file" and answers each with CPU seconds of the main thread alone. */
public class WekaTimer {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] request = line.split("\t");
            Instances data = DataSource.read(request[1]);
            data.setClassIndex(data.numAttributes() - 1);
            System.out.println(fastest(job(request[0], data)));
        }
    }

    static Callable<Object> job(String name, Instances data) throws Exception {
        if (name.equals("comparison")) return () -> comparison(data);
        if (name.equals("MDL")) return () -> discretized(data);
        Instances nominal = discretized(data);
        return () -> fitAndPredict(learner(name), nominal);
    }

    static double fastest(Callable<Object> job) throws Exception {
        double best = Double.MAX_VALUE, total = 0;
        for (int runs = 0; total < 1 || (runs < 2 && total < 2); runs++) {
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            job.call();
            long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            best = Math.min(best, (end - start) / 1e9);
            total += (end - start) / 1e9;
        }
        return best;
    }

    static Classifier learner(String name) {
        if (name.equals("NB")) return new NaiveBayes();
        if (name.equals("A1DE")) return new AODE();
        BayesNet network = new BayesNet();
        network.setUseADTree(false);
        network.setSearchAlgorithm(new TAN());
        return network;
    }

    static Instances discretized(Instances data) throws Exception {
        Discretize filter = new Discretize();
        filter.setInputFormat(data);
        return Filter.useFilter(data, filter);
    }

    static double fitAndPredict(Classifier learner, Instances data) throws Exception {
        learner.buildClassifier(data);
        double sum = 0;
        for (int row = 0; row < data.numInstances(); row++) {
            sum += learner.distributionForInstance(data.instance(row))[0];
        }
        return sum;
    }

    static double comparison(Instances data) throws Exception {
        double errors = 0;
        for (String name : new String[] {"NB", "A1DE", "TAN"}) {
            FilteredClassifier filtered = new FilteredClassifier();
            filtered.setFilter(new Discretize());
            filtered.setClassifier(learner(name));
            for (int repeat = 0; repeat < 5; repeat++) {
                Evaluation evaluation = new Evaluation(data);
                evaluation.crossValidateModel(filtered, data, 2, new Random(repeat));
                errors += evaluation.errorRate();
            }
        }
        return errors;
    }
}
