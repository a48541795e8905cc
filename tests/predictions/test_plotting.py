from datetime import UTC, datetime, timedelta

from imaging.mri.curve import curve
from imaging.mri.result import Beat
from predictions.comparison import plots
from predictions.plan.chart import Chart, Marker, Point, Series
from tests.svg import Drawing

NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)


def test_a_trend_is_spaced_by_date_and_breaks_where_the_method_changes():
    days = [(1, 141, "old"), (2, 128.5, "old"), (5, 163, "new")]
    points = [Point(NOON.replace(day=day), value, method) for day, value, method in days]
    chart = Chart("Pressure", "mmHg", [Series("<i>", points, lambda value: "<b>")])
    drawing = Drawing(chart.drawing())
    (first, second, last), values = zip(*drawing.line("line series-0"), strict=True)
    assert values == (141, 128.5, 163)
    assert last - first == 4 * (second - first)
    assert len(drawing.root.findall("polyline")) == 2
    assert drawing.root.find("path[@class='break']").get("d").startswith(f"M{(second + last) / 2} ")
    assert "<td>1 Mar 2024</td><td>&lt;i&gt;</td><td>&lt;b&gt;</td>" in chart.rows()


def test_a_single_reading_is_drawn_over_its_date():
    drawing = Drawing(Chart("Weight", "kg", [Series("", [Point(NOON, 80)], str)]).drawing())
    (label,) = (text for text in drawing.root.iter("text") if text.text == "1 Mar 2024")
    assert drawing.line("line series-0") == [(float(label.get("x")), 80)]


def test_two_readings_of_one_day_stand_apart_under_their_times():
    chart = Chart("", "", [Series("", [Point(NOON, 150), Point(NOON + timedelta(hours=6), 132)], str)])
    (morning, _), (evening, _) = Drawing(chart.drawing()).line("line series-0")
    assert evening - morning > 200
    assert all("1 Mar 2024, 18:00" in part for part in (chart.drawing(), chart.rows()))


def test_thousands_of_readings_keep_their_peaks_their_goal_and_their_markers():
    points = [Point(NOON + timedelta(hours=12 * index), 140 + index % 7) for index in range(5000)]
    points[1234] = points[1234]._replace(value=212)
    markers = [Marker(points[index].at, f"At {index}") for index in (900, 901, 4000)]
    before_it_all = Marker(NOON - timedelta(1), "Earlier")
    chart = Chart("", "", [Series("", points, str, goal=110)], markers=[before_it_all, *markers])
    drawing = Drawing(chart.drawing())

    values = [value for _, value in drawing.line("line series-0 dense")]
    assert len(values) < 900 and all(value in values for value in (140, 212))
    assert drawing.up[0][1] <= 110 and drawing.root.find("path[@class='goal series-0']") is not None
    assert chart.lettered_markers == [("A", markers[:2]), ("B", markers[2:])]
    assert len(chart.drawing() + chart.rows()) < 15_000


def test_calibration_puts_the_prediction_across_and_the_outcome_up():
    drawing = Drawing(plots.calibration([(0.02, 0.05), (0.3, 0.22)], [(0.1, 0.15)]))
    assert drawing.line("own") == drawing.dots() == [(2, 5), (30, 22)]
    assert drawing.line("rival") == [(10, 15)]


def test_the_volume_curve_starts_from_zero_and_marks_both_ends_of_the_beat():
    drawing = Drawing(
        curve(Beat(lv_ml=[120, 160, 70], rv_ml=[130, 175, 90], ed_phase=1, es_phase=2, times_ms=None))
    )
    assert [volume for _, volume in drawing.line("lv")] == [120, 160, 70]
    assert [volume for _, volume in drawing.line("rv")] == [130, 175, 90]
    assert [volume for _, volume in drawing.dots()] == [160, 70]
    assert drawing.up[0][1] == 0
