package dev.chandler.reconciler.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Address;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Password;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A cloud in memory. It has one type of resource, which every scripted kind uses. */
public final class ScriptedCloud {
  /** A change to this setting replaces the resource. */
  public static final String ENGINE = "engine";

  /** Lowering this setting discards data. */
  public static final String RETENTION = "retention";

  /** A Database has this setting only if its storage is above the default. */
  public static final String STORAGE = "storage";

  /** A resource. Tests change its fields directly, as a colleague would in the console. */
  public static final class Resource {
    /** Differs from that of every other resource, even one with the same name. */
    public final int id;

    public final Map<String, String> settings = new TreeMap<>();

    /** The passwords that it accepts, oldest first. */
    public final List<String> passwords = new ArrayList<>();

    /** Its tags. Each may be null. */
    public String owner;

    public ClusterClaim claim;
    public boolean adopted;
    public Password lastPassword;

    private Resource(int id) {
      this.id = id;
    }
  }

  /** What a write does. */
  public enum Verb {
    CREATE,
    ADOPT,
    UPDATE,
    /** Changes only the settings that grant access. */
    WITHDRAW,
    KEEP_LESS,
    SET_PASSWORD,
    RETIRE_PASSWORD,
    DESTROY
  }

  /**
   * A write by the operator.
   *
   * @param resource null for a create
   */
  public record Write(Verb verb, Address by, String name, Resource resource) {}

  public final Map<String, Resource> resources = new TreeMap<>();
  public final List<Write> writes = new ArrayList<>();

  /** If false, the operator cannot log in to any resource to check its password. */
  public boolean isReachable = true;

  /** The names of the resources to which the cloud refuses every write. */
  public final Set<String> denied = new HashSet<>();

  /** The names of the Databases whose removal was planned with no final snapshot. */
  public final Set<String> removedWithNoSnapshot = new HashSet<>();

  final Faults faults;
  private int lastId;
  private Consumer<Write> beforeWrite = _ -> {};

  ScriptedCloud(Faults faults) {
    this.faults = faults;
  }

  /** Creates a resource with no tags, as someone other than Chandler would. */
  public Resource create(String name, Map<String, String> settings) {
    var resource = new Resource(++lastId);
    resource.settings.putAll(settings);
    assertThat(resources.put(name, resource)).as("a second resource named %s", name).isNull();
    return resource;
  }

  /** Calls the listener before each write takes effect. */
  public void onWrite(Consumer<Write> listener) {
    beforeWrite = listener;
  }

  public List<Verb> verbs() {
    return writes.stream().map(Write::verb).toList();
  }

  Resource read(String name) {
    faults.read();
    return resources.get(name);
  }

  void write(Verb verb, StepContext context, String name, Runnable effect) {
    if (denied.contains(name)) {
      throw Failure.permanent(
          Reason.CloudRefused, "Access to " + name + " is denied", "Allow the call.");
    }
    faults.write(
        () -> Failure.temporary("The cloud did not answer"),
        () -> {
          var write = new Write(verb, context.ledger().address(), name, resources.get(name));
          beforeWrite.accept(write);
          writes.add(write);
          effect.run();
        });
  }
}
