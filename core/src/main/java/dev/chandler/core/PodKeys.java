package dev.chandler.core;

import java.util.List;

/**
 * The keys of a binding that a wired pod does not simply get from the Secret of files.
 *
 * @param overlaid those whose values name a file that only a wired pod has. It gets them from the
 *     Secret of variables, as files too.
 * @param unmounted those that may be among the variables alone
 */
public record PodKeys(List<String> overlaid, List<String> unmounted) {
  public static final PodKeys NONE = new PodKeys(List.of(), List.of());

  public boolean isAmongVariables(String key) {
    return overlaid.contains(key) || unmounted.contains(key);
  }
}
