package dev.chandler.bench.measure;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A summary of one side's samples. Times are medians, and memory is the peak of all samples.
 *
 * @param emulatorShare the emulator's share of the total CPU time of this side, the emulator and
 *     the cluster
 */
public record Figures(
    String side,
    int samples,
    double seconds,
    double leastSeconds,
    double mostSeconds,
    double cpuSeconds,
    double emulatorShare,
    double clusterShare,
    long peakMebibytes) {
  public static Figures of(String side, List<Sample> samples) {
    var seconds = samples.stream().mapToDouble(Sample::seconds).summaryStatistics();
    double cloud = samples.stream().mapToDouble(Sample::cloudCpu).sum();
    double cluster = samples.stream().mapToDouble(Sample::clusterCpu).sum();
    double all = cloud + cluster + samples.stream().mapToDouble(Sample::cpu).sum();
    return new Figures(
        side,
        samples.size(),
        median(samples, Sample::seconds),
        seconds.getMin(),
        seconds.getMax(),
        median(samples, Sample::cpu),
        cloud / all,
        cluster / all,
        samples.stream().mapToLong(Sample::mebibytes).max().orElseThrow());
  }

  private static double median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
    return Quantiles.median().compute(samples.stream().mapToDouble(figure).toArray());
  }
}
