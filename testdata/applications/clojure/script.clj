;; Macros, protocols, lazy sequences, transactions and agents, compiled to classes as they load.
(require '[clojure.string :as string] '[clojure.pprint :refer [pprint]] '[clojure.set :as sets])

(defprotocol Shape (area [shape]))
(defrecord Circle [r] Shape (area [_] (* Math/PI r r)))
(defrecord Square [side] Shape (area [_] (* side side)))
(println (map area [(->Circle 2) (->Square 3/2) (->Square 10000000000N)]))

(defmacro unless [test & body] `(if ~test nil (do ~@body)))
(defmulti describe class)
(defmethod describe Number [n] (str "the number " n))
(defmethod describe :default [x] (pr-str x))
(unless false (println (map describe [1 "a" :b [1.5]])))

(defn collatz [n] (count (take-while #(not= 1 %) (iterate #(if (even? %) (quot % 2) (inc (* 3 %))) n))))
(println (apply max-key second (pmap (juxt identity collatz) (range 1 10000))))
(pprint (into (sorted-map) (frequencies (map #(mod (* % %) 37) (range 200000)))))

(def accounts (vec (repeatedly 5 #(ref 100))))
(run! deref (doall (for [i (range 4)]
                     (future (dotimes [n 500] (dosync (alter (accounts (mod n 5)) dec) (alter (accounts i) inc)))))))
(println (map deref accounts))

(def journal (agent []))
(doseq [word (string/split "to be or not to be" #"\s+")] (send journal conj (string/upper-case word)))
(await journal)
(println @journal (sort (sets/difference (set @journal) #{"BE"})))
(println (try (/ 1 0) (catch ArithmeticException e (.getMessage e))))
(shutdown-agents)
