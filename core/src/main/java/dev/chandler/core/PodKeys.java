package dev.chandler.core;

import java.util.List;

/**
 * The keys of a binding that a wired pod does not get straight from the Secret of files.
 *
 * @param overlaid keys whose values name a file that only a wired pod has. The pod gets these keys
 *     from the Secret of variables, and also has them mounted as files from there.
 * @param unmounted keys that may be only among the variables, and not among the files
 */
public record PodKeys(List<String> overlaid, List<String> unmounted) {
  public static final PodKeys NONE = new PodKeys(List.of(), List.of());

  public boolean isAmongVariables(String key) {
    return overlaid.contains(key) || unmounted.contains(key);
  }
}
