package dev.chandler.importers.qontract;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The objects that one entry becomes, and the addresses to remove from the old pipeline's state.
 */
final class Move {
  /** Another entry, and the field that names it. */
  record Link(Entry target, Field field) {}

  private final Entry entry;
  private final Names names;
  private final ImportOptions choices;
  private final List<ManifestBuilder> drafts = new ArrayList<>();
  private final Set<String> addresses = new LinkedHashSet<>();
  private final List<Link> needs = new ArrayList<>();
  private final List<Link> pins = new ArrayList<>();

  Move(Entry entry, Names names, ImportOptions choices) {
    this.entry = entry;
    this.names = names;
    this.choices = choices;
  }

  Entry entry() {
    return entry;
  }

  Names names() {
    return names;
  }

  List<ManifestBuilder> drafts() {
    return drafts;
  }

  /** Returns the addresses of the entry's resources in the old Terraform state. */
  Set<String> addresses() {
    return addresses;
  }

  /**
   * Returns the entries whose objects this entry's objects refer to. This entry moves only if they
   * move.
   */
  List<Link> needs() {
    return needs;
  }

  /**
   * Returns the entries that the old pipeline needs in order to run this entry. They stay for as
   * long as this entry stays.
   */
  List<Link> pins() {
    return pins;
  }

  boolean isSelected() {
    return choices.select(entry.namespace().cluster(), entry.namespace().name());
  }

  boolean goes() {
    return isSelected() && entry.remarks().stream().noneMatch(this::holdsBack);
  }

  /**
   * Returns the entry's remarks. For an entry that stays, only the reasons why it stays are
   * returned.
   */
  List<Remark> remarks() {
    var goes = goes();
    return entry.remarks().stream()
        .filter(it -> goes || holdsBack(it))
        .sorted(Comparator.comparing(Remark::kind))
        .toList();
  }

  private boolean holdsBack(Remark remark) {
    return switch (remark.kind()) {
      case ERROR, STAYS -> true;
      case HARM -> !choices.acceptChanges();
      case TASK, CHANGE, OMISSION -> false;
    };
  }

  /**
   * Adds an object that adopts a resource, and that retains the resource if the object is deleted.
   */
  ManifestBuilder adopt(
      String kind, String wantedName, String cloudName, Field origin, String region) {
    var draft = draft(kind, wantedName, region);
    draft.set("name", cloudName, origin);
    draft.set("adopt", true);
    draft.set("deletionPolicy", "Retain");
    return draft;
  }

  private ManifestBuilder draft(String kind, String wantedName, String region) {
    var draft = new ManifestBuilder(kind, names.of(kind, entry, wantedName), entry);
    draft.set("account", choices.accountFor(entry.account()));
    draft.set("region", region, entry.values().get("region"));
    draft.set("tags", entry.tags());
    drafts.add(draft);
    return draft;
  }

  void inState(String type, String label) {
    addresses.add(type + "." + label);
  }

  void userInState() {
    inState("aws_iam_user", entry.identifier());
    inState("aws_iam_access_key", entry.identifier());
  }

  void policyInState(String label) {
    inState("aws_iam_policy", label);
    inState("aws_iam_user_policy_attachment", label);
  }

  /**
   * Adds the Identity that replaces the entry's IAM user. The user is removed from the old state
   * too, or the old pipeline would delete the keys that the app still uses.
   *
   * @param field the field of {@code spec.access} that names the objects added so far, such as
   *     {@code bucket}
   */
  void addIdentity(String field, String region) {
    var access = drafts.stream().map(it -> Map.of(field, it.name(), "level", "ReadWrite")).toList();
    var identity = draft("Identity", entry.identifier(), region);
    identity.set("access", access);
    userInState();
    entry
        .own()
        .get("identifier")
        .remark(
            Remark.Kind.TASK,
            "the keys of IAM user "
                + entry.identifier()
                + " stay in Secret "
                + entry.secretName()
                + ". Set spec.serviceAccount of "
                + identity
                + ", move the app to it, and then delete the user");
  }

  /**
   * Remarks that an adopted resource keeps these network settings, although no manifest states
   * them.
   */
  static void leaveAsFound(Field... fields) {
    for (var field : fields) {
      field.omit("an adopted resource keeps the network that it has");
    }
  }
}
