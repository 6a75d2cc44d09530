package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;

/**
 * Something attached to a cloud resource that grants access or deletes data, such as a role's
 * policy. The provider shows no drift for an attachment that no resource block names.
 *
 * @param name identifies the attachment, and is stored in the Ledger
 * @param content shown to users, who may have to restore it; empty if the name says everything
 * @param stays whether the attachment neither grants access nor deletes data, and so is never
 *     removed; it may call the cloud
 * @param isSetBy whether the stack's resource with a given type and attributes manages this
 *     attachment
 */
public record Attachment(
    String name,
    String content,
    BooleanSupplier stays,
    BiPredicate<String, JsonNode> isSetBy,
    Runnable remove) {
  /** The field under which a plan shows the content. */
  public static final String CONTENT = "content";
}
