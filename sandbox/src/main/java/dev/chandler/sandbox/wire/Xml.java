package dev.chandler.sandbox.wire;

import com.google.common.io.ByteSource;
import com.google.common.xml.XmlEscapers;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** An element of an XML request or reply. */
public record Xml(Element element) {
  public static Xml of(Reply reply) throws IOException {
    return of(reply.body());
  }

  public static Xml of(ByteSource document) throws IOException {
    try (var in = document.openStream()) {
      var parsers = DocumentBuilderFactory.newDefaultInstance();
      // A client's document must not make the parser read files or URLs.
      parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      return new Xml(parsers.newDocumentBuilder().parse(in).getDocumentElement());
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException(e);
    }
  }

  /** Writes an element that holds only text. */
  public static String leaf(String name, String text) {
    return "<" + name + ">" + XmlEscapers.xmlContentEscaper().escape(text) + "</" + name + ">";
  }

  /** The elements that are reached through children of these names. */
  public List<Xml> all(String... path) {
    var found = List.of(this);
    for (var name : path) {
      found =
          found.stream()
              .flatMap(parent -> parent.children().stream())
              .filter(child -> child.element.getTagName().equals(name))
              .toList();
    }
    return found;
  }

  public List<Xml> children() {
    return elements(element.getChildNodes());
  }

  /** The text at a path; empty if there is none. */
  public String text(String... path) {
    return all(path).stream().map(it -> it.element.getTextContent()).findFirst().orElse("");
  }

  /** The texts of the elements of this name, at any depth, that are not blank. */
  public List<String> texts(String name) {
    return elements(element.getElementsByTagName(name)).stream()
        .map(it -> it.element.getTextContent())
        .filter(text -> !text.isBlank())
        .toList();
  }

  private static List<Xml> elements(NodeList nodes) {
    return IntStream.range(0, nodes.getLength())
        .mapToObj(nodes::item)
        .filter(Element.class::isInstance)
        .map(node -> new Xml((Element) node))
        .toList();
  }
}
