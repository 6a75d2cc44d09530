package dev.chandler.bench.measure;

/**
 * The time and memory that one side used for one piece of work.
 *
 * @param cpu the CPU seconds of the side's whole process tree
 * @param cloudCpu the CPU seconds of the emulator during the work
 * @param clusterCpu the CPU seconds of the API server and etcd during the work
 * @param mebibytes the peak anonymous memory observed in the side's process tree
 */
public record Sample(
    double seconds, double cpu, double cloudCpu, double clusterCpu, long mebibytes) {
  /** Scales the times by a factor, to represent a fraction or a multiple of the work. */
  public Sample times(double factor) {
    return new Sample(
        seconds * factor, cpu * factor, cloudCpu * factor, clusterCpu * factor, mebibytes);
  }
}
