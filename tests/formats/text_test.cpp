#include "formats/fixtures.h"

namespace gauspcc::testing {
namespace {

using Text = FileTest;

TEST_F(Text, ReadsTablesAsPeopleSaveThem) {
  const Cloud clean = read("a.xyz", "1.5 -2 3\n4 0.25 6\n");
  EXPECT_EQ(values_of(clean, "x"), (Numbers{1.5, 4}));
  EXPECT_EQ(values_of(clean, "y"), (Numbers{-2, 0.25}));
  EXPECT_EQ(clean.find("z")->type, ScalarType::kFloat32);
  for (const char* variant : {
           "1.5,-2,3\r\n4,0.25,6",
           "1.5\t-2\t3\r4\t0.25\t6\r",
           "  1.50   -2.0 \t+3\n\n\n  4e0 .25 6.\n",
           "1.5, -2, 3,\n,,,\n4, 0.25, 6,\n",
           "1,5;-2;3\n4;0,25;6\n",
           "1,5 -2 3\n4 0,25 6\n",
           "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"3\"\n\"4\",\"0,25\",\"6\"\n",
           "\xEF\xBB\xBFX;Y;Z\n1.5;-2;3\n4;0.25;6\n",
           "sep=;\nSite 7;;\n\nEasting (m);Northing (m);Height (m)\n1.5;-2;3\n4;0.25;6\n",
           "//X,Y,Z\n2\n1.5,-2,3\n4,0.25,6\n",
           "Scan of 2 rooms, with x y z in metres\n1.5 -2 3\n# a note\n#9 9 9\n4 0.25 6\n",
           "# x y z\n1.5,-2,3\n4,0.25,6\n",
       }) {
    const Source source = read_source(put("точки.CSV", variant));
    EXPECT_EQ(source.cloud.columns, clean.columns) << variant;
    EXPECT_TRUE(source.warnings.empty()) << variant;
  }
}

TEST_F(Text, FindsColumnsByNameAndKeepsTitles) {
  const Cloud cloud =
      read("a.csv", "My scan,,\n,Z,Y,X,R,G,B,\"a \"\"b\"\", c\"\n0,1,2,3,4,5,6,7\n");
  EXPECT_EQ(names_of(cloud), "column_1 z y x red green blue a \"b\", c");
  EXPECT_EQ(values_of(cloud, "x"), Numbers{3});
  EXPECT_EQ(cloud.comments, std::vector<std::string>{"My scan"});
  EXPECT_EQ(names_of(read("a.xyz", "1 2 3 255 0 9")), "x y z red green blue");
  EXPECT_EQ(names_of(read("a.xyz", "1 2 3 0.5 0 1")), "x y z column_4 column_5 column_6");
  EXPECT_EQ(read("a.csv", "x,y,z\n").rows, 0);
}

TEST_F(Text, TakesNumbersAsNamesBesideXYZ) {
  EXPECT_EQ(names_of(read("a.csv", "x,y,z,450,550,650,750\n1,2,3,4,5,6,7\n")),
            "x y z 450 550 650 750");
}

TEST_F(Text, WritesAnyNamesSoThatTheyCanBeRead) {
  Cloud cloud;
  cloud.rows = 1;
  for (const char* name : {" x", "x", "y", "z", "", "\t", "=a", "'=a", "b;1;2;3;4;5;6"}) {
    cloud.add<float>(name)[0] = static_cast<float>(cloud.columns.size());
  }
  EXPECT_EQ(names_of(through(cloud, "a.csv")), "x_ x y z unnamed unnamed_ '=a_ '=a b;1;2;3;4;5;6");
  EXPECT_TRUE(warned("column '' is written as 'unnamed'"));
  EXPECT_EQ(values_of(through(cloud, "a.xyz"), "x"), values_of(cloud, "x"));
}

TEST_F(Text, SplitsAHeaderWithNoRowsAsItWasWritten) {
  const Cloud cloud = read("a.csv", "\"a b\",x,y,z,\"c x y z c c\",\"d,x,y,z,d\"\n");
  EXPECT_EQ(cloud.columns.size(), 6);
  EXPECT_EQ(through(cloud, "a.csv"), cloud);
  EXPECT_EQ(names_of(through(cloud, "a.xyz")), "x y z a b c x y z c c d,x,y,z,d");
}

TEST_F(Text, KeepsEveryWrittenDigit) {
  const Cloud cloud =
      read("a.csv",
           "x,y,z,red,label,time,short,exact,long\n"
           "4500000.123,1,2,7,-3,1700000000123456789,0.1,0.10000000149011612,0.1234567891");
  std::string types;
  for (const Column& column : cloud.columns) (types += name_of(column.type)) += ' ';
  EXPECT_EQ(types, "float64 float64 float64 uint8 int32 int64 float32 float32 float64 ");
  EXPECT_EQ(values_of(cloud, "x"), Numbers{4500000.123});
  EXPECT_EQ(cloud.find("time")->values<int64_t>()[0], 1700000000123456789);
}

TEST_F(Text, KeepsValuesAtTheEndsOfATypesRange) {
  const Cloud cloud = read("a.csv",
                           "x,y,z,chance,time,low\n1,2,3,1e-70,-9223372036854775808,-2147483649\n"
                           "1,2,3,0.5,1700000000123456789,0");
  EXPECT_EQ(values_of(cloud, "chance"), (Numbers{1e-70, 0.5}));
  EXPECT_EQ(values_of(cloud, "low"), (Numbers{-2147483649, 0}));
  ASSERT_EQ(cloud.find("time")->type, ScalarType::kInt64);
  EXPECT_EQ(cloud.find("time")->values<int64_t>()[1], 1700000000123456789);
}

TEST_F(Text, RestoresAScene) {
  Cloud scene = random_scene(5000, 1);
  std::ranges::fill(floats(scene, "f_rest_0"), 0.0F);
  floats(scene, "opacity")[0] = -INFINITY;
  for (const char* name : {"a.csv", "a.xyz"}) EXPECT_TRUE(through(scene, name) == scene) << name;
}

TEST_F(Text, WritesAHeaderOnlyWhereItIsNeeded) {
  write(read("a.csv", "z,x,y\n3,1.5,2"), "a.xyz");
  EXPECT_EQ(get("a.xyz"), "1.5 2 3\n");
  write(read("a.csv", "id,x,y,z\n7,1,2,3"), "a.txt");
  EXPECT_EQ(get("a.txt"), "# x y z id\n1 2 3 7\n");
  write(read("a.csv", "x,y,z,red,green,blue\n1,2,3,300,5,6"), "a.xyz");
  EXPECT_EQ(get("a.xyz"), "# x y z red green blue\n1 2 3 300 5 6\n");
}

TEST_F(Text, NamesStayTextInASpreadsheet) {
  Cloud cloud = read("a.xyz", "1 2 3");
  cloud.add<int32_t>("=SUM(1,2)")[0] = 4;
  cloud.add<int32_t>("a\nb")[0] = 5;
  write(cloud, "a.csv");
  EXPECT_EQ(get("a.csv"), "x,y,z,\"'=SUM(1,2)\",a\\x0ab\n1,2,3,4,5\n");
  EXPECT_TRUE(warned("'=SUM(1,2)' is written as"));
}

TEST_F(Text, WarnsOfLinesThatMayBeMistaken) {
  const std::pair<std::string, std::string> cases[] = {
      {"x,y,z\nm,m,m\n1,2,3\n", "line 2: took 'm,m,m' as a note"},
      {"a b c\n1 2 3\n", "line 1: took 'a b c' as a note"},
      {"0,1,2\n1.5,2,3\n", "line 1: read '0,1,2' as a point"}};
  for (const auto& [content, warning] : cases) {
    report.warnings = read_source(put("a.csv", content)).warnings;
    EXPECT_TRUE(warned(warning));
  }
}

TEST_F(Text, NamesThePlaceAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"1 2 3\n\n4 5\n", "a.txt: line 3: has 2 values, but the first row has 3"},
      {"1 2 oops\n4 5 6\n", "line 1: 'oops' in column 3 is not a number"},
      {"1 no no\n4 5 6\n", "line 1: '1 no no' is not a row"},
      {"x,y,z\n1.5,,\n4,5,6\n", "line 2: '1.5,,' is not a row"},
      {"x,y,z\n1,,3\n", "line 2: column 2 is empty"},
      {"x,y,z\n#DIV/0!,2,3\n4,5,6\n", "line 2: '#DIV/0!' in column 1"},
      {"1,2,3\n#N/A,#N/A,#N/A\n", "line 2: '#N/A' in column 1"},
      {"1;2;3\n#NV;2;3\n", "line 2: '#NV' in column 1"},
      {"x,y,z\n1,2,3,4\n", "line 2: has 4 values, but the header has 3"},
      {"id,lon,lat\n1,2,3\n", "line 1: the header 'id,lon,lat' has no columns named x, y and z"},
      {"1,234 5 6\n", "line 1: the comma in '1,234' could mark decimals or thousands"},
      {"1,5;2;3\n1.000;2;3\n", "'1,5' has a comma, but '1.000' on line 2 has a point"},
      {"1 2\n3 4\n", "line 1: '1 2' is not a row of three or more"},
      {"\n \n", "has no rows"},
      {std::string("\xFF\xFE"
                   "1\0 \0",
                   6),
       "save it as UTF-8"}};
  for (const auto& [content, cause] : cases) EXPECT_TRUE(rejects("a.txt", content, cause)) << cause;
}

}  // namespace
}  // namespace gauspcc::testing
