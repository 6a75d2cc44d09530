package dev.chandler.importers.estate;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A translation as text: the manifests, what else the move needs, and a report. None of it has a
 * password.
 *
 * @param release the files that release the resources from the old tool
 * @param further remarks besides the translation's own
 */
public record ImportText(Translation translation, List<Sheet> release, List<Remark> further) {

  /** Text that belongs in a file of its own, and is a comment beside the manifests otherwise. */
  public record Sheet(String file, List<String> lines) {

    public String text() {
      return String.join("\n", lines) + "\n";
    }
  }

  public ImportText(Translation translation) {
    this(translation, List.of(), List.of());
  }

  /** Everything as one YAML file, in which all but the manifests are comments. */
  public String whole() {
    var lines = new ArrayList<String>();
    forAccounts().forEach(it -> lines.addAll(asComments(it)));
    lines.addAll(manifests());
    release.forEach(it -> lines.addAll(asComments(it)));
    lines.addAll(asComments(leftBehind()));
    return String.join("\n", lines) + "\n";
  }

  /** Everything as files. Only the manifests have a name that {@code apply} would read. */
  public List<Sheet> files() {
    return Streams.concat(
            Stream.of(new Sheet("manifests.yaml", manifests()), new Sheet("report.txt", report())),
            forAccounts().stream(),
            release.stream())
        .filter(it -> !it.lines().isEmpty())
        .toList();
  }

  private static List<String> asComments(Sheet sheet) {
    return sheet.lines().isEmpty()
        ? List.of()
        : Stream.concat(
                Stream.of("", YamlText.comment("== " + sheet.file())),
                sheet.lines().stream()
                    .filter(it -> !it.startsWith("#!"))
                    .map(it -> it.startsWith("#") ? YamlText.oneLine(it) : YamlText.comment(it)))
            .toList();
  }

  private List<String> manifests() {
    var lines = new ArrayList<String>();
    for (var draft : translation.objects()) {
      lines.add("---");
      lines.add(YamlText.comment("From " + draft.main().address()));
      sorted(draft.remarks()).reversed().forEach(it -> lines.add(YamlText.comment("  " + it)));
      lines.add(YamlText.of(draft.manifest()));
    }
    return lines;
  }

  private List<Sheet> forAccounts() {
    var objects = translation.objects();
    var sheets = Lists.newArrayList(new Sheet("account.txt", new AccountEntries(objects).lines()));
    rights()
        .forEach(
            (account, policy) ->
                sheets.add(new Sheet(rightsFile(account), policy.lines().toList())));
    return sheets;
  }

  /** The IAM policy that each Account's role lacks, by the Account's name. */
  private Map<String, String> rights() {
    var policies = new TreeMap<String, String>();
    translation
        .target()
        .known()
        .forEach(
            (name, spec) ->
                new AdoptionRights(name, spec, translation.objects())
                    .policy()
                    .ifPresent(it -> policies.put(name, it)));
    return policies;
  }

  private static String rightsFile(String account) {
    return "rights-" + account + ".txt";
  }

  /** The remarks that are about no single object. */
  private List<Remark> general() {
    var rights =
        rights().keySet().stream()
            .map(
                it ->
                    new Remark(
                        Remark.Kind.TASK,
                        "Account " + it,
                        "some names are outside its prefix. Give its role the IAM policy "
                            + rightsFile(it)));
    return Stream.concat(further.stream(), rights).toList();
  }

  private Sheet leftBehind() {
    var others = Stream.concat(translation.staying().stream(), general().stream()).toList();
    return new Sheet(
        "report.txt", sorted(others).reversed().stream().map(Remark::toString).toList());
  }

  private static List<Remark> sorted(List<Remark> remarks) {
    return remarks.stream()
        .distinct()
        .sorted(Comparator.comparing(Remark::kind).reversed())
        .toList();
  }

  /** The remarks. The most serious come last, where they stay visible in a terminal. */
  public List<String> report() {
    var remarks = Stream.concat(translation.remarks().stream(), general().stream()).toList();
    var lines = new ArrayList<String>();
    sorted(remarks).forEach(it -> lines.add(YamlText.oneLine(it.toString())));
    lines.add(
        "Objects: %d. Resources that they take over: %d. Resources that stay: %d."
            .formatted(
                translation.objects().size(),
                translation.taken().size(),
                remarks.stream().filter(it -> it.kind() == Remark.Kind.STAYS).count()));
    return lines;
  }
}
