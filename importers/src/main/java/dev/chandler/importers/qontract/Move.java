package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Remark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the old pipeline declares for one entry, and the objects that the entry becomes. */
final class Move {
  /** An address in the old state, and the field that names its resource. */
  record Link(String address, Field field) {}

  private static final Pattern REFERENCE = Pattern.compile("[$]\\{\\s*(aws_\\w+[.][\\w-]+)");

  private final Entry entry;
  private final Inventory inventory;
  private final ImportOptions choices;
  private final List<Declared> resources = new ArrayList<>();
  private final List<PlannedObject> objects = new ArrayList<>();
  private final Set<String> addresses = new LinkedHashSet<>();
  private final List<Link> needs = new ArrayList<>();
  private final List<Link> pins = new ArrayList<>();
  private final OldSecret secret;
  private List<Draft> drafts = List.of();
  private List<Remark> ofTranslators = List.of();

  Move(Entry entry, Inventory inventory, ImportOptions choices) {
    this.entry = entry;
    this.inventory = inventory;
    this.choices = choices;
    this.secret = new OldSecret(entry);
  }

  /** Works out what the old pipeline declares for the entry. */
  void declareAll() {
    pinReferencesIn(entry.own());
    pinReferencesIn(entry.values());
    Provider.named(entry.provider()).ifPresent(it -> it.declare(this));
    // This entry stays, but shares its IAM user's addresses with any that has the same identifier.
    if (entry.provider().equals("route53-zone")) {
      new OldUser(this).inState(entry.identifier());
    }
    if (!objects.isEmpty()) {
      secret.adopt();
    }
  }

  Entry entry() {
    return entry;
  }

  String id() {
    return entry.identifier();
  }

  Field values() {
    return entry.values();
  }

  Inventory inventory() {
    return inventory;
  }

  OldSecret secret() {
    return secret;
  }

  /** The ARN of a resource in the entry's region. */
  String arn(String service, String resource) {
    return entry.account().arn(service, entry.region(), resource);
  }

  /** Declares a resource that the translators are to see. */
  Declared declare(String type, String label, Field origin) {
    var resource = new Declared(type, label, origin);
    inState(type, label);
    resources.add(resource);
    return resource;
  }

  /** Declares a resource that is labelled with the entry's identifier, and has the entry's tags. */
  Declared declareMain(String type) {
    return declare(type, id(), entry.own().get("identifier"))
        .set("tags", entry.tags(), entry.own().get("tags"));
  }

  /** Declares a resource that only has to leave the old state. */
  void inState(String type, String label) {
    addresses.add(type + "." + label);
  }

  /** Plans the object for a resource. The entry moves only if the translators make that object. */
  PlannedObject plan(String kind, String wantedName, Declared main) {
    var object = new PlannedObject(kind, inventory.takeName(entry, kind, wantedName), main);
    objects.add(object);
    return object;
  }

  /** Keeps the entry in the tree for as long as the one that declares this resource stays. */
  void need(String address, Field field) {
    needs.add(new Link(address, field));
  }

  /** Keeps the entries that declare this resource in the tree for as long as this one stays. */
  void pin(String address, Field field) {
    pins.add(new Link(address, field));
  }

  /** The pipeline passes text on as it is, so a policy can refer to another entry's resource. */
  void pinReferencesIn(Field field) {
    REFERENCE.matcher(field.wholeText()).results().forEach(it -> pin(it.group(1), field));
  }

  List<Declared> resources() {
    return resources;
  }

  List<PlannedObject> objects() {
    return objects;
  }

  /** Returns the addresses of the entry's resources in the old Terraform state. */
  Set<String> addresses() {
    return addresses;
  }

  List<Link> needs() {
    return needs;
  }

  List<Link> pins() {
    return pins;
  }

  /**
   * Records a translation. A later one replaces it, since links depend on what else moves. Only a
   * reason to stay is final.
   */
  void translatedAs(List<Draft> objects, List<Remark> remarks) {
    drafts = objects;
    ofTranslators = remarks;
    remarks.stream().filter(this::holdsBack).forEach(entry.remarks()::add);
  }

  List<Draft> drafts() {
    return drafts;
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
    return Stream.concat(entry.remarks().stream(), ofTranslators.stream())
        .filter(it -> goes || holdsBack(it))
        .distinct()
        .sorted(Comparator.comparing(Remark::kind))
        .toList();
  }

  private boolean holdsBack(Remark remark) {
    return switch (remark.kind()) {
      case ERROR, STAYS -> true;
      case HARM -> !choices.acceptChanges();
      case TASK, CHANGE, TIGHTEN, OMISSION -> false;
    };
  }
}
