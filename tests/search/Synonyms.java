import java.nio.file.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Prints how many lines of pages.txt each line of queries.txt finds, through synonyms.txt. */
public class Synonyms {
    static CustomAnalyzer.Builder plain(Path folder) throws Exception {
        return CustomAnalyzer.builder(folder).withTokenizer("standard").addTokenFilter("lowercase");
    }

    public static void main(String[] arguments) throws Exception {
        var folder = Path.of(arguments[0]);
        var index = new ByteBuffersDirectory();
        try (var writer = new IndexWriter(index, new IndexWriterConfig(plain(folder).build()))) {
            for (var text : Files.readAllLines(folder.resolve("pages.txt"))) {
                var page = new Document();
                page.add(new TextField("text", text, Field.Store.NO));
                writer.addDocument(page);
            }
        }
        var expanding = plain(folder).addTokenFilter("synonymGraph", "synonyms", "synonyms.txt");
        var queries = new QueryBuilder(expanding.build());
        queries.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
        var searcher = new IndexSearcher(DirectoryReader.open(index));
        for (var text : Files.readAllLines(folder.resolve("queries.txt"))) {
            System.out.println(searcher.count(queries.createBooleanQuery("text", text)));
        }
    }
}
