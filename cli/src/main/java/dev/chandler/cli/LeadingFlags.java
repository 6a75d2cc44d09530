package dev.chandler.cli;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * The flags that come before the command. As with kubectl, {@code -n shop status} means {@code
 * status -n shop}.
 */
record LeadingFlags(List<String> flags, List<String> rest) {
  static LeadingFlags of(List<String> args) {
    int at = 0;
    while (at < args.size()
        && args.get(at).matches("(-n|--namespace|--context|--kubeconfig)(=.*)?")) {
      at += args.get(at).contains("=") ? 1 : 2;
    }
    at = Math.min(at, args.size());
    return new LeadingFlags(args.subList(0, at), args.subList(at, args.size()));
  }

  String firstWord() {
    return rest.isEmpty() ? "" : rest.getFirst();
  }

  /**
   * Returns all the arguments, with the leading flags moved after the words that name the command.
   */
  List<String> afterCommand(CommandLine root) {
    int words = 0;
    var command = root;
    while (command != null && words < rest.size()) {
      command = command.getSubcommands().get(rest.get(words));
      // An unknown first word stays first, so that the error message is about that word.
      if (command != null || words == 0) {
        words++;
      }
    }
    return Stream.of(rest.subList(0, words), flags, rest.subList(words, rest.size()))
        .flatMap(List::stream)
        .toList();
  }
}
