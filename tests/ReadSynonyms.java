import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Prints each mapping that Lucene reads from a synonyms file, as term TAB term. */
public class ReadSynonyms {
    public static void main(String[] arguments) throws Exception {
        new SolrSynonymParser(true, true, new WhitespaceAnalyzer()) {
            @Override
            public void add(CharsRef from, CharsRef to, boolean keep) {
                System.out.println((from + "\t" + to).replace('\0', ' '));
            }
        }.parse(Files.newBufferedReader(Path.of(arguments[0])));
    }
}
