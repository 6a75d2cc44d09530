package dev.chandler.manifests;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import java.util.List;
import java.util.Optional;

/** What an object's annotations say about a move. */
public record MoveIntent(ChandlerObject<?> object) {
  /** Reads {@code [NAMESPACE/]NAME}, as this object would mean it. Empty for any other text. */
  public static Optional<ObjectKey> parse(String text, ObjectKey self) {
    var reference = new Reference(self.kind(), text);
    return Optional.of(text)
        .filter(it -> it.matches(Api.SHARED_NAME))
        .map(
            _ ->
                new ObjectKey(
                    self.kind(), reference.namespace(self.namespace()), reference.localName()))
        .filter(it -> !it.equals(self));
  }

  /** An object's name as a spec or an annotation in this namespace writes it. */
  public static String spelled(ObjectKey key, String namespace) {
    return (key.namespace().equals(namespace) ? "" : key.namespace() + "/") + key.name();
  }

  public Optional<ObjectKey> to() {
    return parse(object.annotation(Annotations.MOVE_TO), ObjectKey.of(object));
  }

  public Optional<ObjectKey> from() {
    return parse(object.annotation(Annotations.MOVED_FROM), ObjectKey.of(object));
  }

  /** The names that the status says the object has had, oldest first. */
  public List<ObjectKey> formerNames() {
    return object.status().formerNames().stream()
        .flatMap(it -> parse(it, ObjectKey.of(object)).stream())
        .toList();
  }

  /** False if the object surely has its own resource, so that its Ledger need not be read. */
  public boolean mayHaveLeft() {
    return !object.annotation(Annotations.MOVE_TO).isEmpty()
        || object.isMarkedForDeletion()
        || object.status().hasReason(Reason.Moving.name())
        || object.status().hasReason(Reason.Moved.name());
  }
}
